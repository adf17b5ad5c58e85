// An entity's neighbourhood
// $name, $graph, $as_of -> claim, status, paths
CALL custom.quoth.entity($name, $graph, $as_of)
