// Every wanted node of somebody's own graph, with its relationships to wanted nodes. Rows cost the
// driver more than values do, so only a hub's relationships get rows of their own, with no labels.
// $marks gives the property by which a label's node is known as quoth's.
// store/foreign.py adds the chosen labels to the first MATCH.
// It imports variables with WITH, which servers older than 5.23 also understand.
// $labels (empty for all), $without, $own (a pattern for labels), $marks
// -> id, labels, properties, links: [type, end, properties]
MATCH (node)
WHERE @store/parts/wanted(node)
WITH node, COUNT { (node)-->() } > 20 AS is_hub
CALL {
  WITH node, is_hub
  RETURN labels(node) AS labels, properties(node) AS properties, CASE WHEN is_hub THEN [] ELSE
    [(node)-[link]->(other) WHERE @store/parts/wanted(other) |
      [type(link), elementId(other), properties(link)]] END AS links
  UNION ALL
  WITH node, is_hub
  WITH node WHERE is_hub
  MATCH (node)-[link]->(other)
  WHERE @store/parts/wanted(other)
  RETURN null AS labels, {} AS properties,
    [[type(link), elementId(other), properties(link)]] AS links
}
RETURN elementId(node) AS id, labels, properties, links
