// Add a batch of the plain graph to a view. Rows refer to entities by their index in $entities.
// $label; $entities: [key, entity, name]; $nodes: [entity, labels, properties, receipts, rivals];
// $relationships: [start, type, end, properties]
CALL () {
  UNWIND range(0, size($entities) - 1) AS i
  WITH i, $entities[i] AS row
  MERGE (node:QuothPlain {quoth_key: row[0]})
  ON CREATE SET node:$($label), node.quoth_entity = row[1], node.name = coalesce(row[2], row[1])
  WITH i, node ORDER BY i
  RETURN collect(node) AS nodes
}
CALL (nodes) {
  UNWIND $nodes AS row
  WITH row, nodes[row[0]] AS node
  WITH row, node, node.quoth_claims + row[3] AS joined
  // Receipts stand in the order of what they are for, however the node came to have them.
  WITH row, node, CASE WHEN joined IS NULL THEN row[3] ELSE COLLECT {
    UNWIND range(0, size(joined) - 1) AS i RETURN joined[i] ORDER BY substring(joined[i], 20), i
  } END AS receipts
  SET node:$(row[1]), node += row[2], node.quoth_claims = receipts
  WITH node, coalesce(node.quoth_rivals, []) + row[4] AS joined WHERE size(row[4]) > 0
  SET node.quoth_rivals = COLLECT {
    UNWIND range(0, size(joined) - 1) AS i RETURN joined[i] ORDER BY substring(joined[i], 20), i
  }
}
CALL (nodes) {
  UNWIND $relationships AS row
  WITH row, nodes[row[0]] AS start, nodes[row[2]] AS end
  CREATE (start)-[relationship:$(row[1])]->(end)
  SET relationship = row[3]
}
