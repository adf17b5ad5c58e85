// The active claims that cite a passage of a source, or derive directly from an atom that cites the
// source or a passage. Those that cite the source itself are left out.
// $graph, $source, $as_of -> claim
UNWIND ['\n', '#'] AS after_name
MATCH (source:Source)
USING INDEX SEEK source:Source(quoth_version)
WHERE source.quoth_version STARTS WITH $graph + '/' + $source + after_name
MATCH (source)<-[:FROM_SOURCE]-()-[:ATTACHED_TO]->(cites WHERE cites.commit <= $as_of)
CALL (cites) {
  RETURN cites AS claim
  UNION ALL
  MATCH (cites WHERE cites.kind = 'atom')<-[:DERIVED_FROM]-(claim)
  RETURN claim
}
WITH DISTINCT claim
WHERE claim.commit <= $as_of AND claim.kind <> 'system' AND @active(claim)
  AND NOT EXISTS { (claim)<-[:ATTACHED_TO]-()-[:FROM_SOURCE]->({name: $source}) }
RETURN claim
