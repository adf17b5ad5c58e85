// The sources that have or had one of some paths, places or digests, or a path in one of some
// folders. With $every, also all that have a place or have been extracted. Each is
// [[name, path, place, named], gone, id, digest, uri, has text], of the version that arrived last.
// $graph, $paths, $folders, $places, $digests, $every, $as_of -> files
CALL () {
  UNWIND $paths AS name RETURN name
  UNION
  UNWIND ['moved'] + CASE
    WHEN $every THEN ['placed', 'extracted'] WHEN size($places) > 0 THEN ['placed'] ELSE []
  END AS predicate
  MATCH (note:SystemClaim {graph: $graph, predicate: predicate})
  USING INDEX SEEK note:SystemClaim(graph, predicate, quoth_seq)
  WHERE note.quoth_seq >= 0 AND note.commit <= $as_of
    AND CASE WHEN $every THEN true ELSE note.path IN $paths OR note.place IN $places
      OR any(folder IN $folders WHERE note.path STARTS WITH folder + '/') END
  RETURN note.subject AS name
  UNION
  UNWIND CASE WHEN size($digests) > 0 THEN [$graph + '/'] ELSE [] END AS prefix
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH prefix AND source.digest IN $digests
    AND source.commit <= $as_of
  RETURN source.name AS name
  UNION
  UNWIND $folders AS folder
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + folder + '/' AND source.commit <= $as_of
  RETURN source.name AS name
}
WITH name, @whereabouts(name) AS note, COLLECT {
  MATCH (version:Source) USING INDEX SEEK version:Source(quoth_version)
  WHERE version.quoth_version STARTS WITH $graph + '/' + name + '\n' AND version.commit <= $as_of
  OPTIONAL MATCH (version)<-[:ABOUT]-(arrival)
  WHERE arrival.predicate IN ['loaded', 'extracted'] AND arrival.commit <= $as_of
  RETURN version ORDER BY coalesce(arrival.commit, version.commit) DESC,
    coalesce(arrival.quoth_seq, -1) DESC, version.commit DESC LIMIT 1
}[0] AS current
WHERE note IS NOT NULL OR current IS NOT NULL
WITH name, note, current ORDER BY name
RETURN collect([
  [name, coalesce(note.path, name), note.place, note.named],
  @gone(name), current.id, current.digest, current.uri, current.text IS NOT NULL
]) AS files
