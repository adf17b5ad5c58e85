// A claim's whole receipt
// $id, $graph -> claim, paths
MATCH (claim:Claim {graph: $graph}) WHERE claim.id STARTS WITH $id
MATCH path = (claim)<-[:ATTACHED_TO]-(:Provenance)-[:FROM_SOURCE|IN_RUN|UNDER_SCHEMA|IN_COMMIT]->()
RETURN claim, collect(path) AS paths
