// The active claims that cite any version of a source.
// $graph, $name, $as_of -> claim
MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version STARTS WITH $graph + '/' + $name + '\n'
MATCH (source)<-[:FROM_SOURCE]-(receipt)-[:ATTACHED_TO]->(claim)
WHERE receipt.commit <= $as_of AND @active(claim)
RETURN claim
