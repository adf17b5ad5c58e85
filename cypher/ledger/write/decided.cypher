// By predicate, how many claims under some schema versions carry a person's decision: a verdict, a
// correction that stands, or a retraction that was not undone. A revert is no decision.
// $graph, $versions, $predicates (or null for all), $as_of -> predicate, claims
UNWIND $versions AS version
MATCH (schema:Schema {quoth_key: $graph + '/' + version}) USING INDEX SEEK schema:Schema(quoth_key)
MATCH (schema)<-[:UNDER_SCHEMA]-()-[:ATTACHED_TO]->(claim)
WHERE claim.commit <= $as_of AND claim.predicate IS NOT NULL
  AND ($predicates IS NULL OR claim.predicate IN $predicates)
WITH claim
WHERE EXISTS { (claim)<-[:ABOUT]-(review {predicate: 'review'}) WHERE review.commit <= $as_of }
  OR EXISTS {
    MATCH (claim)<-[:SUPERSEDES {by_name: true}]-(old)
    WHERE @active(claim) AND NOT EXISTS { (claim)-[:RESTORES]->(other) WHERE other <> old }
  }
  OR EXISTS {
    MATCH (claim)<-[link:RETRACTS {by_name: true}]-(receipt)
    WHERE link.commit <= $as_of AND NOT receipt.run STARTS WITH 'revert-'
      AND NOT EXISTS { (claim)<-[:RESTORES]-() }
      AND NOT EXISTS { (claim)<-[:ABOUT]-({predicate: 'reverted'}) }
  }
RETURN claim.predicate AS predicate, count(*) AS claims ORDER BY predicate
