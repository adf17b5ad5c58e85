// The next page of sources by name, from one lookup key up to another, each with its current
// version. `characters` is null unless that is a document: it has text, has not left its folder, and
// is no record of a call.
// $graph, $first, $last, $limit, $as_of -> name, path, id, characters
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version >= $first AND source.quoth_version < $last AND source.commit <= $as_of
WITH source ORDER BY source.quoth_version
WITH DISTINCT source.name AS name LIMIT $limit
@current_version(name, current, since)
RETURN name, coalesce(@whereabouts(name).path, name) AS path, current.id AS id,
  CASE WHEN NOT EXISTS { (current)<-[:ABOUT]-({predicate: 'called'}) } AND NOT @gone(name)
    THEN size(current.text)
  END AS characters
