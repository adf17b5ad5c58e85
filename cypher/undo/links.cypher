// How some claims stand towards the $runs and their approvals' $commits, to undo those. `origins`
// are the claims that the runs replaced on their way to this one. `copy` is the last claim by which
// reverts of whole runs have brought this one back, or else itself; `copy_ended_by` is the receipt
// that ended that.
// $graph, $ids, $runs, $commits, $as_of -> id, copy, copy_ended_by, origins
UNWIND $ids AS id
MATCH (claim:Claim {graph: $graph, id: id}) USING INDEX SEEK claim:Claim(graph, id)
WITH id, claim, coalesce(COLLECT {
    MATCH (claim)((:Claim)<-[link:RESTORES]-(again) WHERE link.commit <= $as_of AND EXISTS {
      (again)<-[:ATTACHED_TO]-(receipt {agent: 'quoth'}) WHERE receipt.run STARTS WITH 'revert-'
    })+(copy)
    RETURN copy ORDER BY copy.quoth_seq DESC LIMIT 1
  }[0], claim) AS copy
RETURN id, copy.id AS copy,
  COLLECT {
    MATCH @ending(copy, link, other)
    WITH coalesce([(receipt)-[:ATTACHED_TO]->(other) | receipt][0], other) AS ender
    RETURN ender {.run, .agent, .commit}
  }[0] AS copy_ended_by,
  CASE WHEN EXISTS {
    (claim)-[:SUPERSEDES]->()<-[:ATTACHED_TO]-(receipt)
    WHERE receipt.run IN $runs OR receipt.commit IN $commits
  } THEN [] ELSE COLLECT {
    MATCH (claim)((newer)<-[:SUPERSEDES]-(:Claim) WHERE EXISTS {
      (newer)<-[:ATTACHED_TO]-(receipt) WHERE receipt.run IN $runs OR receipt.commit IN $commits
    })+(origin)<-[:ATTACHED_TO]-(first)
    WHERE NOT (first.run IN $runs OR first.commit IN $commits)
    RETURN origin.id ORDER BY origin.quoth_seq
  } END AS origins
