// Names in a view that are about as long as a text: those of the nodes whose keys sort around the
// text's own, which in a small view is all of them, and those that start as it does.
// $prefix (of the keys of the view's nodes), $key, $text, $limit -> exact (whether a node has that name), names
WITH EXISTS {
  MATCH (node:QuothPlain {name: $text}) USING INDEX SEEK node:QuothPlain(name)
  WHERE node.quoth_key STARTS WITH $prefix
} AS exact
RETURN exact, CASE WHEN exact THEN [] ELSE COLLECT {
  CALL () {
    MATCH (node:QuothPlain) USING INDEX SEEK node:QuothPlain(quoth_key)
    WHERE node.quoth_key >= $key AND node.quoth_key < $prefix + '~'
    RETURN node ORDER BY node.quoth_key LIMIT $limit
    UNION ALL
    MATCH (node:QuothPlain) USING INDEX SEEK node:QuothPlain(quoth_key)
    WHERE node.quoth_key > $prefix AND node.quoth_key < $key
    RETURN node ORDER BY node.quoth_key DESC LIMIT $limit
    UNION ALL
    MATCH (node:QuothPlain) USING INDEX SEEK node:QuothPlain(name)
    WHERE node.name STARTS WITH left($text, 3 + size($text) / 4)
      AND node.quoth_key STARTS WITH $prefix
    RETURN node LIMIT $limit
  }
  WITH node.name AS name WHERE abs(size(name) - size($text)) <= 2 + size($text) / 4
  RETURN DISTINCT name
} END AS names
