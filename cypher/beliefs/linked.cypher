// The claims that some subjects' claims were renamed from or to and, if $derived, those that derive
// from them. Each of $subjects is an entity's key, and its wanted predicates.
// $subjects, $derived, $as_of -> claim
UNWIND $subjects AS subject
@entity_by_key(entity, subject[0])
MATCH (entity)<-[:SUBJECT]-(own)-[link:RESTORES|DERIVED_FROM]-(claim)
WHERE own.predicate IN subject[1] AND own.commit <= $as_of AND claim.commit <= $as_of
  AND CASE type(link)
    WHEN 'RESTORES' THEN claim.subject <> own.subject OR claim.predicate <> own.predicate
    ELSE $derived AND startNode(link) = claim END
RETURN claim
