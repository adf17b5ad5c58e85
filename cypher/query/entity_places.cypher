// What is said of an entity, as places in the order of writing: its active claims ('property'),
// those that point to it ('incoming'), and its retracted ones that have not come back ('withdrawn').
// $graph, $as_of; $entity: spellings, kinds, predicate, valid_at, ids (whether wanted)
// -> role, places, ids
UNWIND $entity.spellings AS spelling
WITH spelling, spelling[0] AS name
@entity(entity, name)
MATCH (entity)<-[mention:SUBJECT|OBJECT]-(claim)
WHERE claim.commit <= $as_of AND claim.kind IN $entity.kinds
  AND ($entity.predicate IS NULL OR claim.predicate = $entity.predicate)
  AND @valid_at(claim, $entity.valid_at) AND @spelled(claim, spelling)
WITH claim, type(mention) = 'SUBJECT' AS own,
  [@ending(claim, link, ) | type(link)][0] AS ending
WITH claim, CASE
  WHEN ending IS NULL THEN CASE WHEN own THEN 'property' ELSE 'incoming' END
  WHEN own AND ending = 'RETRACTS' THEN CASE
    WHEN NOT EXISTS { (claim)<-[link:RESTORES]-() WHERE link.commit <= $as_of } THEN 'withdrawn' END
  END AS role
WHERE role IS NOT NULL
RETURN role, collect(claim.quoth_seq) AS places,
  collect(CASE WHEN $entity.ids THEN claim.id END) AS ids
