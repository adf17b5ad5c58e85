// The sources with these ids, each with the start of its text.
// $graph; $as_of; $of: ids, length -> id, name (its path), stored_name, digest, uri, text
UNWIND $of.ids AS id
MATCH (source:Source {quoth_key: $graph + '/' + id})
USING INDEX SEEK source:Source(quoth_key)
WHERE source.commit <= $as_of AND source.text IS NOT NULL
RETURN id, @path(source) AS name, source.name AS stored_name, source.digest AS digest,
  source.uri AS uri, left(source.text, $of.length) AS text
