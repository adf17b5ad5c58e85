// Whether the document with this name has left its folder, and has not been seen since.
// @gone(name), $graph, $as_of
EXISTS {
  MATCH (sighting:SystemClaim {graph: $graph, subject: name})
  USING INDEX SEEK sighting:SystemClaim(graph, subject)
  WHERE sighting.predicate IN ['gone', 'placed', 'moved', 'extracted', 'loaded']
    AND sighting.commit <= $as_of
  WITH sighting ORDER BY sighting.quoth_seq DESC LIMIT 1
  WITH sighting WHERE sighting.predicate = 'gone' AND NOT EXISTS {
    MATCH (later_version:Source) USING INDEX SEEK later_version:Source(quoth_version)
    WHERE later_version.quoth_version STARTS WITH $graph + '/' + sighting.subject + '\n'
      AND later_version.commit > sighting.commit AND later_version.commit <= $as_of
  }
  RETURN sighting
}
