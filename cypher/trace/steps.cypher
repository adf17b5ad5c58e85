// What is known of these runs: their parents, their latest start and end, and what each one did.
// $graph, $runs, $as_of -> id, commit, first_seen, parent, children, started, ended, agent,
// attested, superseded, retracted, confirmed, failed_checks
UNWIND $runs AS id
MATCH (run:Run {quoth_key: $graph + '/' + id})
USING INDEX SEEK run:Run(quoth_key)
WHERE run.commit <= $as_of
MATCH (first:Commit {graph: $graph, number: run.commit})
USING INDEX SEEK first:Commit(graph, number)
CALL (id) {
  MATCH (note:SystemClaim {graph: $graph, subject: id})
  USING INDEX SEEK note:SystemClaim(graph, subject)
  WHERE note.commit <= $as_of AND note.predicate IN ['started', 'ended', 'confirmed', 'checked']
  MATCH (note)<-[:ATTACHED_TO]-(receipt)
  WHERE receipt.run = id
  WITH note, note {
    .id, .commit, .title, .agent, .at, .object, .error, recorded_at: toString(receipt.recorded_at)
  } AS brief
  ORDER BY note.quoth_seq DESC
  RETURN collect(CASE note.predicate WHEN 'started' THEN brief END)[0] AS started,
    collect(CASE note.predicate WHEN 'ended' THEN brief END)[0] AS ended,
    sum(CASE note.predicate WHEN 'confirmed' THEN note.count ELSE 0 END) AS confirmed,
    collect(CASE WHEN note.predicate = 'checked' AND note.object = 'failed' THEN note.commit END)
      AS failed_checks
}
CALL (run) {
  @receipts_of(run, receipt)
  MATCH (receipt)-[link:ATTACHED_TO|RETRACTS]->(claim)
  WHERE claim.kind <> 'system'
  WITH receipt, claim, type(link) = 'ATTACHED_TO' AS attests
  RETURN min(CASE WHEN receipt.run = run.id THEN receipt.agent END) AS agent,
    count(CASE WHEN attests THEN 1 END) AS attested,
    sum(CASE WHEN attests THEN COUNT { (claim)<-[:SUPERSEDES]-() } ELSE 0 END) AS superseded,
    count(CASE WHEN NOT attests THEN 1 END) AS retracted
}
RETURN id, run.commit AS commit, toString(first.recorded_at) AS first_seen,
  [(run)-[link:CHILD_OF WHERE link.commit <= $as_of]->(parent) | parent.id][0] AS parent,
  COUNT { (run)<-[link:CHILD_OF WHERE link.commit <= $as_of]-() } AS children,
  started, ended, agent, attested, superseded, retracted, confirmed, failed_checks
