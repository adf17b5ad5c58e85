// Those of some sources that have moved, each with its path.
// $graph, $names, $as_of -> name, path
UNWIND $names AS name
WITH name, @whereabouts(name).path AS path WHERE path IS NOT NULL
RETURN name, path
