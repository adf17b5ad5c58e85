// A clause that finds the version of a source that was recorded, loaded or extracted last. It need
// not be the newest: a document can change back. `since` is the commit from which it has been so.
// @current_version(name, current, since), $graph, $as_of
CALL (name) {
  MATCH (candidate:Source) USING INDEX SEEK candidate:Source(quoth_version)
  WHERE candidate.quoth_version STARTS WITH $graph + '/' + name + '\n' AND candidate.commit <= $as_of
  MATCH (first_commit:Commit {graph: $graph, number: candidate.commit})
  USING INDEX SEEK first_commit:Commit(graph, number)
  WITH candidate, first_commit.sources AS beside, COLLECT {
    MATCH (candidate)<-[:ABOUT]-(arrival)
    WHERE arrival.predicate IN ['loaded', 'extracted'] AND arrival.commit <= $as_of
    RETURN arrival ORDER BY arrival.quoth_seq
  } AS notes
  // The approval of a draft can bring several versions in one commit.
  WITH candidate, beside, [candidate.commit] + [note IN notes | note.commit] AS arrivals,
    coalesce(notes[-1].quoth_seq, -1) AS noted
  ORDER BY arrivals[-1] DESC, noted DESC, candidate.commit DESC,
    CASE WHEN candidate.id = beside[-1] THEN size(beside)
      ELSE [i IN range(0, size(beside) - 1) WHERE beside[i] = candidate.id][0] END DESC
  LIMIT 2
  WITH collect(candidate)[0] AS current, collect(arrivals) AS latest
  RETURN current, [at IN latest[0] WHERE at >= coalesce(latest[1][-1], 0)][0] AS since
}
