// The active claims that one extractor took from any version of a source: what a complete load
// must mention again. `corrects` holds the slots of claims that one has replaced by name.
// $graph, $scopes as [source name, extractor], $kinds, $as_of
// -> scope, id, place, slot, print, schema, subject, predicate, corrects
UNWIND range(0, size($scopes) - 1) AS scope
MATCH (source:Source)
USING INDEX source:Source(quoth_version)
WHERE source.quoth_version STARTS WITH $graph + '/' + $scopes[scope][0] + '\n'
MATCH (source)<-[:FROM_SOURCE]-(receipt)
WHERE receipt.commit <= $as_of
  AND coalesce(receipt.extractor, '') = coalesce($scopes[scope][1], '')
MATCH (receipt)-[:ATTACHED_TO]->(claim)
WHERE claim.status = 'active' AND claim.kind IN $kinds
RETURN scope, claim.id AS id, claim.quoth_seq AS place, claim.quoth_slot AS slot,
  claim.quoth_print AS print, receipt.schema_version AS schema, claim.subject AS subject,
  claim.predicate AS predicate,
  COLLECT {
    MATCH (claim)<-[:SUPERSEDES*1.. {by_name: true}]-(old)
    WHERE old.quoth_slot <> claim.quoth_slot
    RETURN DISTINCT old.quoth_slot
  } AS corrects
