// Take some predicates of some subjects out of a view, and the nodes that are left with nothing. If
// $limit relationships were deleted there may be more: run it again.
// $label, $limit; $subjects: key, types, properties (null, to remove), receipts (what they end in),
// labels (whether those go too) -> deleted
CALL () {
  UNWIND $subjects AS row
  MATCH (node:QuothPlain {quoth_key: row.key}) USING INDEX SEEK node:QuothPlain(quoth_key)
  RETURN collect([node, row]) AS found
}
CALL (found) {
  UNWIND found AS pair
  WITH pair[0] AS node, pair[1] AS row
  WITH node, row,
    [label IN labels(node) WHERE row.labels AND NOT label IN ['QuothPlain', $label]] AS labels,
    [receipts IN [node.quoth_claims, node.quoth_rivals] |
      [receipt IN receipts WHERE NOT (substring(receipt, 20) IN row.receipts
        OR row.labels AND substring(receipt, 20, 1) = ':')]] AS kept
  REMOVE node:$(labels)
  SET node += row.properties, node.quoth_claims = CASE WHEN size(kept[0]) > 0 THEN kept[0] END,
    node.quoth_rivals = CASE WHEN size(kept[1]) > 0 THEN kept[1] END
}
CALL (found) {
  UNWIND found AS pair
  WITH pair[0] AS node, pair[1].types AS types
  MATCH (node)-[relationship]->(end)
  WHERE type(relationship) IN types AND relationship.quoth_claims IS NOT NULL
  WITH relationship, end LIMIT $limit
  DELETE relationship
  RETURN count(*) AS deleted, collect(end) AS ends
}
CALL (found, ends) {
  UNWIND [pair IN found | pair[0]] + ends AS node
  WITH DISTINCT node
  WHERE node.quoth_claims IS NULL AND NOT EXISTS { (node)--() }
  DELETE node
}
RETURN deleted
