// The ids of some subjects' claims that another restores in a new spelling, each with that one's.
// Each of $subjects is an entity's key, and its wanted predicates.
// $subjects, $as_of -> pairs
UNWIND $subjects AS subject
@entity_by_key(entity, subject[0])
MATCH (entity)<-[:SUBJECT]-(old)<-[link:RESTORES]-(new)
WHERE old.predicate IN subject[1] AND link.commit <= $as_of AND new.quoth_print <> old.quoth_print
RETURN collect([old.id, new.id]) AS pairs
