// Every wanted node of somebody's own graph, each followed by its relationships to wanted nodes.
// A node's row has no type. $marks gives the property by which a label's node is known as quoth's.
// store/foreign.py adds the chosen labels to the first MATCH.
// It imports variables with WITH, which servers older than 5.23 also understand.
// $labels (empty for all), $without, $own (a pattern for labels), $marks
// -> id, labels, type, end, properties
MATCH (node)
WHERE @store/parts/wanted(node)
CALL {
  WITH node
  RETURN labels(node) AS labels, null AS type, null AS end, properties(node) AS properties
  UNION ALL
  WITH node
  MATCH (node)-[link]->(other)
  WHERE @store/parts/wanted(other)
  RETURN null AS labels, type(link) AS type, elementId(other) AS end, properties(link) AS properties
}
RETURN elementId(node) AS id, labels, type, end, properties
