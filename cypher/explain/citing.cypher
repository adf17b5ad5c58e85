// The active claims that cite any version of a source. With $version, the id of one version, the
// claims of any status that cite that one.
// $graph, $source, $version, $as_of -> claim
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version STARTS WITH $graph + '/' + $source + '\n'
  AND source.id = coalesce($version, source.id)
MATCH (source)<-[:FROM_SOURCE]-()-[:ATTACHED_TO]->(claim)
WHERE claim.commit <= $as_of AND claim.kind <> 'system' AND ($version IS NOT NULL OR @active(claim))
RETURN claim
