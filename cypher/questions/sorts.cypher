// How many values of each sort a view's nodes, or its $links, hold under a key, by their labels or
// type. With $items, the values within lists. `shape` is a number's text with 0 for each digit.
// $prefix (of the keys of the view's nodes), $key, $links, $items, and the regular expressions
// $digits, $day, $blank -> names, sort, shape, number, example
MATCH (node:QuothPlain) USING INDEX SEEK node:QuothPlain(quoth_key)
WHERE node.quoth_key STARTS WITH $prefix
CALL (node) {
  WITH node WHERE NOT $links
  RETURN node[$key] AS held, labels(node) AS stored
  UNION ALL
  WITH node WHERE $links
  MATCH (node)-[link]->()
  RETURN link[$key] AS held, [type(link)] AS stored
}
WITH held, stored WHERE held IS NOT NULL AND (held IS :: LIST<ANY> OR NOT $items)
UNWIND CASE WHEN $items THEN held ELSE [held] END AS value
WITH stored, value, CASE
  WHEN value IS :: LIST<ANY> THEN 'list'
  WHEN value IS :: INTEGER | FLOAT THEN 'number'
  WHEN value IS :: BOOLEAN THEN 'boolean'
  WHEN value IS :: DATE THEN 'date'
  WHEN NOT value IS :: STRING THEN 'datetime'
  WHEN value =~ $digits THEN 'digits'
  WHEN value =~ $day THEN 'day'
  WHEN value =~ $blank THEN 'blank'
  ELSE 'text' END AS sort
WITH stored, sort,
  CASE WHEN sort = 'digits'
    THEN reduce(text = value, digit IN split('123456789', '') | replace(text, digit, '0'))
    ELSE '' END AS shape,
  count(*) AS number, min(CASE WHEN sort IN ['digits', 'day'] THEN value ELSE '' END) AS example
RETURN [name IN stored WHERE name STARTS WITH 'Quoth_' | substring(name, 6)] AS names,
  sort, shape, number, example
ORDER BY number DESC, sort, example
