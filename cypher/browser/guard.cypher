// The guard: a trigger that refuses a transaction from outside quoth that touches quoth's data.
// A node is quoth's if it has a quoth_ property or a Quoth label, or poses as a claim or a commit of
// one of quoth's graphs. A link is quoth's if either end is.
// APOC supplies the parameters. A deleted node cannot be read, but shows in what was removed.
CYPHER replan=skip
UNWIND CASE WHEN $metaData.app = 'quoth' THEN [] ELSE [1] END AS outsider
CALL (outsider) {
  UNWIND [$assignedNodeProperties, $removedNodeProperties] AS changes
  UNWIND keys(changes) AS key
  UNWIND changes[key] AS change
  RETURN change.node AS node, key STARTS WITH 'quoth_' AS marked
  UNION ALL
  UNWIND [$assignedLabels, $removedLabels] AS changes
  UNWIND keys(changes) AS label
  UNWIND changes[label] AS node
  RETURN node, label STARTS WITH 'Quoth' AS marked
  UNION ALL
  UNWIND [$assignedRelationshipProperties, $removedRelationshipProperties] AS changes
  UNWIND keys(changes) AS key
  UNWIND changes[key] AS change
  UNWIND [startNode(change.relationship), endNode(change.relationship)] AS node
  RETURN node, false AS marked
  UNION ALL
  UNWIND $createdRelationships + $deletedRelationships AS link
  UNWIND [startNode(link), endNode(link)] AS node
  RETURN node, false AS marked
}
WITH DISTINCT marked, CASE WHEN NOT node IN $deletedNodes THEN node END AS node
WHERE marked
  OR any(key IN keys(node) WHERE key STARTS WITH 'quoth_')
  OR any(label IN labels(node) WHERE label STARTS WITH 'Quoth')
  OR ((node:Claim OR node:Commit) AND EXISTS { (:QuothGraph {name: node.graph}) })
WITH CASE WHEN node:Claim AND node.quoth_seq IS NOT NULL THEN node END AS claim LIMIT 1
// Only the last version of a claim can be superseded.
WITH claim, COLLECT {
  MATCH (claim)-[:SUPERSEDES*0..]->(last {status: 'active'}) RETURN last.id LIMIT 1
}[0] AS id
WITH coalesce(left(id, 10) + ' --graph ' + claim.graph, 'ID') AS target
CALL apoc.util.validate(true,
  'quoth never edits what it has recorded, so nothing was changed. To correct a claim, run ' +
  '`quoth supersede %s --set FIELD=VALUE --run RUN`; to withdraw it, `quoth retract %s`. ' +
  '`quoth db guard off` lifts this guard.', [target, target])
RETURN target
