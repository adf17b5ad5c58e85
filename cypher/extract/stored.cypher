// The current version of each of these sources that is a document: it has text, has not left its
// folder, and is no record of a call.
// $graph, $names, $as_of -> name, path, id, characters
UNWIND $names AS name
@current_version(name, current, since)
WITH name, current
WHERE current.text IS NOT NULL AND NOT EXISTS { (current)<-[:ABOUT]-({predicate: 'called'}) }
  AND NOT @gone(name)
RETURN name, coalesce(@whereabouts(name).path, name) AS path, current.id AS id,
  size(current.text) AS characters
