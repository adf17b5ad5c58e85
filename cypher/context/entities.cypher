// Those of some entities that a claim had named.
// $keys, $as_of -> names
UNWIND $keys AS key
@entity_by_key(entity, key)
WITH entity WHERE EXISTS { (entity)<-[:SUBJECT|OBJECT]-(claim) WHERE claim.commit <= $as_of }
RETURN collect(entity.name) AS names
