// For each of some passages, the facts that were read from it, in any version of its source: those
// whose quote it holds or, if they have no quote that was found, whose object or subject it holds.
// They are active, or a person ended them by name. Each passage is a source's name, and its text in
// lower case with no white space.
// $graph, $as_of, $passages, $most -> claims (each [id, subject, object or null, is active]), in order
UNWIND $passages AS passage
RETURN COLLECT {
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + passage.source + '\n'
  MATCH (source)<-[:FROM_SOURCE]-(receipt)-[:ATTACHED_TO]->(claim)
  WHERE receipt.commit <= $as_of AND claim.kind = 'fact' AND any(
    text IN CASE WHEN claim.quote_match IN ['exact', 'whitespace'] THEN [claim.quote]
      ELSE [coalesce(toStringOrNull(claim.object), claim.subject)] END
    WHERE passage.text CONTAINS reduce(
      bare = toLower(text), space IN [' ', '\n', '\r', '\t', '\f'] | replace(bare, space, '')))
  WITH claim, [@ending(claim, link, ) | coalesce(link.by_name, false)][0] AS by_name
  WHERE coalesce(by_name, true)
  RETURN [
    claim.id, claim.subject, [(claim)-[:OBJECT]->(entity) | entity.name][0], by_name IS NULL
  ] ORDER BY by_name, claim.quoth_seq LIMIT $most
} AS claims
