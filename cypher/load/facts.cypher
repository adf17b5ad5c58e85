// The active facts about some subjects that one extractor took from a source.
// $graph, $source, $extractor, $subjects, $as_of -> claim
UNWIND $subjects AS name
@entity(entity, name)
MATCH (entity)<-[:SUBJECT]-(claim)<-[:ATTACHED_TO]-(receipt)-[:FROM_SOURCE]->(source)
WHERE claim.commit <= $as_of AND claim.kind = 'fact' AND source.name = $source
  AND coalesce(receipt.extractor, '') = coalesce($extractor, '') AND @active(claim)
RETURN claim
