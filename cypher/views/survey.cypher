// All that tells whether a view is ready: the commit of the graph's last erasure, the hash of the
// snapshot's commit, the nearest ends of valid periods before and after a moment (which may be null),
// and the manifests of the views that lie beside the ledger.
// $graph, $moment, $as_of -> erasure, hash, earlier, later, manifests
RETURN
  coalesce(COLLECT {
    MATCH (note:SystemClaim {graph: $graph, predicate: 'erased'})
    USING INDEX SEEK note:SystemClaim(graph, predicate, quoth_seq)
    WHERE note.quoth_seq >= 0
    RETURN note.commit ORDER BY note.graph DESC, note.predicate DESC, note.quoth_seq DESC LIMIT 1
  }[0], 0) AS erasure,
  COLLECT {
    MATCH (commit:Commit {graph: $graph, number: $as_of})
    USING INDEX SEEK commit:Commit(graph, number)
    RETURN commit.hash
  }[0] AS hash,
  COLLECT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_from, commit)
    WHERE claim.valid_from <= datetime($moment) AND claim.commit <= $as_of
    WITH claim ORDER BY claim.graph DESC, claim.valid_from DESC, claim.commit DESC LIMIT 1
    RETURN toString(claim.valid_from)
  } + COLLECT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_to, commit)
    WHERE claim.valid_to <= datetime($moment) AND claim.commit <= $as_of
    WITH claim ORDER BY claim.graph DESC, claim.valid_to DESC, claim.commit DESC LIMIT 1
    RETURN toString(claim.valid_to)
  } AS earlier,
  COLLECT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_from, commit)
    WHERE claim.valid_from > datetime($moment) AND claim.commit <= $as_of
    WITH claim ORDER BY claim.graph, claim.valid_from, claim.commit LIMIT 1
    RETURN toString(claim.valid_from)
  } + COLLECT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_to, commit)
    WHERE claim.valid_to > datetime($moment) AND claim.commit <= $as_of
    WITH claim ORDER BY claim.graph, claim.valid_to, claim.commit LIMIT 1
    RETURN toString(claim.valid_to)
  } AS later,
  @view_manifests($graph) AS manifests
