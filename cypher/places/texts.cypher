// These versions of sources, with their texts. One that has since been erased is left out.
// $graph, $ids -> id, name, digest, uri, text
UNWIND $ids AS id
MATCH (source:Source {quoth_key: $graph + '/' + id}) USING INDEX SEEK source:Source(quoth_key)
WHERE source.text IS NOT NULL
RETURN id, source.name AS name, source.digest AS digest, source.uri AS uri, source.text AS text
