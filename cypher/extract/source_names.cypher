// The next page of sources' names, from one lookup key up to another.
// $graph, $first, $last, $limit, $as_of -> name
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version >= $first AND source.quoth_version < $last AND source.commit <= $as_of
WITH source ORDER BY source.quoth_version
RETURN DISTINCT source.name AS name LIMIT $limit
