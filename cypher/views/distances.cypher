// For each span, in order: the hash of a commit, and how many claims were written between two
// places, or have a period that begins or ends between two moments. Each count stops at a limit,
// which is also given if the schema $rules, which changes every belief, was defined in between.
// $graph, $limit, $rules, $as_of; $spans: commit, earlier, later, first, last, after, through -> hash, claims
UNWIND range(0, size($spans) - 1) AS i
WITH i, $spans[i] AS span ORDER BY i
RETURN
  COLLECT {
    MATCH (commit:Commit {graph: $graph, number: span.commit})
    USING INDEX SEEK commit:Commit(graph, number)
    RETURN commit.hash
  }[0] AS hash,
  CASE WHEN EXISTS {
    MATCH (schema:Schema {quoth_key: $graph + '/' + $rules}) USING INDEX SEEK schema:Schema(quoth_key)
    WHERE schema.commit > span.earlier AND schema.commit <= span.later
  } THEN $limit ELSE 0 END + COUNT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, quoth_seq)
    WHERE claim.quoth_seq >= span.first AND claim.quoth_seq <= span.last
    RETURN claim LIMIT $limit
  } + COUNT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_from, commit)
    WHERE claim.valid_from > datetime(span.after) AND claim.valid_from <= datetime(span.through)
      AND claim.commit <= $as_of
    RETURN claim LIMIT $limit
  } + COUNT {
    MATCH (claim:Claim {graph: $graph}) USING INDEX SEEK claim:Claim(graph, valid_to, commit)
    WHERE claim.valid_to > datetime(span.after) AND claim.valid_to <= datetime(span.through)
      AND claim.commit <= $as_of
    RETURN claim LIMIT $limit
  } AS claims
