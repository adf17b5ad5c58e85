// Each source that has an active fact about any of some subjects, with one of those subjects.
// $graph, $subjects, $as_of -> source, subject
UNWIND $subjects AS name
@entity(entity, name)
MATCH (entity)<-[:SUBJECT]-(claim)<-[:ATTACHED_TO]-()-[:FROM_SOURCE]->(source)
WHERE claim.commit <= $as_of AND claim.kind = 'fact' AND @active(claim)
RETURN source.name AS source, min(name) AS subject
ORDER BY source
