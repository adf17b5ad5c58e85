// What rests on a source
// $source, $graph, $as_of -> claim, status, paths
CALL custom.quoth.source($source, $graph, $as_of)
