// The claims, of any status, that give some subjects one of some objects. It starts from the
// objects, because the subjects are hubs. Each of $pairs is a subject's name and a predicate.
// $keys (of the objects), $pairs, $kinds, $as_of -> claim
UNWIND $keys AS key
@entity_by_key(entity, key)
MATCH (entity)<-[:OBJECT]-(claim)
WHERE claim.commit <= $as_of AND claim.kind IN $kinds AND [claim.subject, claim.predicate] IN $pairs
RETURN claim
