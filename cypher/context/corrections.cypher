// Those of some claims that replaced another by name, and cite the same version of its source.
// $graph, $ids, $as_of -> ids
UNWIND $ids AS id
MATCH (claim:Claim {graph: $graph, id: id}) USING INDEX SEEK claim:Claim(graph, id)
WHERE EXISTS {
  MATCH (old)-[link:SUPERSEDES]->(claim)<-[:ATTACHED_TO]-()-[:FROM_SOURCE]->(source)
  WHERE link.by_name AND link.commit <= $as_of AND NOT EXISTS { (claim)-[:RESTORES]->() }
    AND EXISTS { (old)<-[:ATTACHED_TO]-()-[:FROM_SOURCE]->(source) }
}
RETURN collect(id) AS ids
