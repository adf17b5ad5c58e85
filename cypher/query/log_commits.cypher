// What each of a stretch of commits did, newest first. A stretch is [number, first place, last place].
// $graph, $stretches, $as_of
// -> commit, id, hash, recorded_at, written_at, schemas, erased, receipts, counts
UNWIND $stretches AS stretch
MATCH (commit:Commit {graph: $graph, number: stretch[0]})
USING INDEX SEEK commit:Commit(graph, number)
CALL (stretch) {
  MATCH (claim:Claim {graph: $graph})
  USING INDEX SEEK claim:Claim(graph, quoth_seq)
  WHERE stretch[1] <= claim.quoth_seq <= stretch[2]
  WITH claim.kind = 'system' AS system, COUNT { (claim)<-[:SUPERSEDES]-() } AS replaced
  RETURN count(CASE WHEN NOT system AND replaced = 0 THEN 1 END) AS created,
    sum(CASE WHEN system THEN 0 ELSE replaced END) AS superseded,
    count(CASE WHEN system THEN 1 END) AS system
}
CALL (commit) {
  MATCH (commit)<-[:IN_COMMIT]-()-[:RETRACTS]->(claim) WHERE claim.kind <> 'system'
  RETURN count(claim) AS retracted
}
RETURN commit.number AS commit, commit.id AS id, commit.hash AS hash,
  toString(commit.recorded_at) AS recorded_at, toString(commit.written_at) AS written_at,
  coalesce(commit.schemas, []) AS schemas, size(coalesce(commit.erases, [])) AS erased,
  [(commit)<-[:IN_COMMIT]-(receipt)-[:FROM_SOURCE]->(source) |
    receipt {.run, .agent, .reason, .schema_version, source: @path(source)}] AS receipts,
  {created: created, superseded: superseded, retracted: retracted, system: system} AS counts
ORDER BY commit DESC
