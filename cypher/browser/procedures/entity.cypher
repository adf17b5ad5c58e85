// An entity's neighbourhood: the active facts that have it as subject or object.
// $name, $graph, $as_of, $limit -> claim, status, paths
// include browser/parts/graph
WITH {graph: graph, as_of: as_of, name: $name, link: null, predicate: null} AS given
// include read/mentions
// include browser/parts/status
WHERE status = 'active' AND claim.kind = 'fact'
// include browser/parts/with_entities
