// The latest review of each claim that has one or, with $of_sources, of each version of a source.
// $graph, $of_sources, $as_of -> topic (an id), review
CALL () {
  MATCH (review:SystemClaim {graph: $graph, subject: 'source'})
  USING INDEX SEEK review:SystemClaim(graph, subject)
  WHERE $of_sources AND review.predicate = 'review'
  RETURN review
  UNION ALL
  MATCH (review:SystemClaim {graph: $graph, predicate: 'review'})
  USING INDEX SEEK review:SystemClaim(graph, predicate, quoth_seq)
  WHERE NOT $of_sources AND review.quoth_seq >= 0 AND review.subject <> 'source'
  RETURN review
}
WITH review WHERE review.commit <= $as_of
MATCH (topic)<-[:ABOUT]-(review)<-[:ATTACHED_TO]-(receipt)
WITH topic, review, receipt ORDER BY review.quoth_seq DESC
RETURN topic.id AS topic, collect(review {
  .id, .note, .commit, verdict: review.object, reviewer: receipt.agent,
  recorded_at: toString(receipt.recorded_at),
  claim: CASE WHEN NOT $of_sources THEN topic.id END,
  source: CASE WHEN $of_sources THEN topic.name END,
  source_digest: CASE WHEN $of_sources THEN topic.digest END
})[0] AS review
