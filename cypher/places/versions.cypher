// The versions of sources that have these lookup keys. `characters` is null if one has no text.
// $keys, $as_of -> name, id, digest, uri, characters
UNWIND $keys AS key
MATCH (source:Source {quoth_version: key}) USING INDEX SEEK source:Source(quoth_version)
WHERE source.commit <= $as_of
RETURN source.name AS name, source.id AS id, source.digest AS digest, source.uri AS uri,
  size(source.text) AS characters
