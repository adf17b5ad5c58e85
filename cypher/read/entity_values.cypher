// Each value that a subject was given, and the commits between which it was believed.
// $graph, $as_of; $entity: key, kinds, predicate -> predicate, kind, id, place, ended, object,
// json, valid
MATCH (entity:Entity {quoth_key: $entity.key})
USING INDEX SEEK entity:Entity(quoth_key)
MATCH (entity)<-[:SUBJECT]-(claim)
WHERE claim.commit <= $as_of AND claim.kind IN $entity.kinds
  AND ($entity.predicate IS NULL OR claim.predicate = $entity.predicate)
RETURN claim.predicate AS predicate, claim.kind AS kind, claim.id AS id, claim.quoth_seq AS place,
  [(claim)-[link:SUPERSEDES|RETRACTS]-() WHERE link.ends = claim.id AND link.commit <= $as_of |
    link.commit][0] AS ended,
  claim.object AS object, CASE WHEN claim.object IS NULL THEN claim.quoth_json END AS json,
  coalesce(toString(claim.valid_from), '') + '/' + coalesce(toString(claim.valid_to), '') AS valid
