// The active claims that link these entities with others.
// $graph, $as_of; $step: keys, links ('SUBJECT', 'OBJECT' or both), kinds, predicates, valid_at
// -> subject, predicate, object, place, id
UNWIND $step.keys AS key
MATCH (entity:Entity {quoth_key: key})
USING INDEX SEEK entity:Entity(quoth_key)
CALL (entity) {
  WITH entity WHERE 'SUBJECT' IN $step.links
  MATCH (entity)<-[:SUBJECT]-(claim) WHERE EXISTS { (claim)-[:OBJECT]->() } RETURN claim
  UNION ALL
  WITH entity WHERE 'OBJECT' IN $step.links
  MATCH (entity)<-[:OBJECT]-(claim) RETURN claim
}
WITH claim
WHERE claim.commit <= $as_of AND claim.kind IN $step.kinds
  AND ($step.predicates IS NULL OR claim.predicate IN $step.predicates)
  AND ($step.valid_at IS NULL OR (coalesce(claim.valid_from <= datetime($step.valid_at), true)
    AND coalesce(datetime($step.valid_at) < claim.valid_to, true)))
  AND NOT EXISTS {
    (claim)-[link:SUPERSEDES|RETRACTS]-() WHERE link.ends = claim.id AND link.commit <= $as_of
  }
RETURN claim.subject AS subject, claim.predicate AS predicate, claim.object AS object,
  claim.quoth_seq AS place, claim.id AS id
