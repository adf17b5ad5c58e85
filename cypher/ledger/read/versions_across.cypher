// For each claim, itself and the versions that commits after $since linked it to: the `old` ones,
// which were active at $since and have ended, and the `new` ones, which are active and of $kinds.
// $graph, $ids, $since, $kinds, $as_of -> id, old, new (oldest first)
UNWIND $ids AS id
MATCH (claim:Claim {graph: $graph, id: id})
USING INDEX SEEK claim:Claim(graph, id)
CALL (claim) {
  MATCH (claim)-[links:SUPERSEDES|RESTORES*0..]-(version)
  WHERE all(link IN links WHERE $since < link.commit <= $as_of)
  WITH DISTINCT version
  ORDER BY version.quoth_seq
  RETURN
    collect(CASE
      WHEN version.commit <= $since
        AND EXISTS { MATCH @ending(version, link, ) WHERE $since < link.commit }
      THEN version.id
    END) AS old,
    collect(CASE
      WHEN version.commit > $since AND version.kind IN $kinds AND @active(version) THEN version.id
    END) AS new
}
RETURN id, old, new
