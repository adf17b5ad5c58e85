// Each source that anyone has found wrong, and $also these, with what happened to each version.
// `arrivals` are the places of the notes that it was loaded or extracted. `readings` are its whole
// readings, each as [commit, extractor]. `verdicts` are [place, id, verdict].
// $graph, $also, $as_of -> name, versions
UNWIND $also + COLLECT {
  MATCH (review:SystemClaim {graph: $graph, subject: 'source'})
  USING INDEX SEEK review:SystemClaim(graph, subject)
  WHERE review.predicate = 'review' AND review.object = 'wrong' AND review.commit <= $as_of
  MATCH (review)-[:ABOUT]->(judged:Source) WHERE judged.name IS NOT NULL
  RETURN judged.name
} AS name
WITH DISTINCT name
MATCH (version:Source) USING INDEX SEEK version:Source(quoth_version)
WHERE version.quoth_version STARTS WITH $graph + '/' + name + '\n' AND version.commit <= $as_of
WITH name, version, [(version)<-[:ABOUT]-(note) WHERE note.commit <= $as_of | note] AS notes
ORDER BY version.commit, version.id
RETURN name, collect(version {
  .id, .digest, .commit,
  arrivals: [note IN notes WHERE note.predicate IN ['loaded', 'extracted'] | note.quoth_seq],
  verdicts: [note IN notes WHERE note.predicate = 'review' | [note.quoth_seq, note.id, note.object]],
  readings: COLLECT {
    UNWIND notes AS note
    WITH note WHERE note.predicate = 'extracted' OR (note.predicate = 'loaded' AND note.complete)
    RETURN [note.commit, note.extractor] AS reading
    UNION
    // A complete load of a folder, or of a list of claims, also reads the sources that it records.
    MATCH (made:Commit {graph: $graph, number: version.commit})
    USING INDEX SEEK made:Commit(graph, number)
    MATCH (made)<-[:IN_COMMIT]-()-[:IN_RUN]->(run)
    WITH DISTINCT made, run
    MATCH (run)<-[:IN_RUN]-(noted {schema_version: 'quoth/load/1'})-[:ATTACHED_TO]->(note)
    WHERE note.predicate = 'loaded' AND note.complete AND version.commit <= note.commit <= $as_of
      AND EXISTS {
        MATCH (made)<-[:IN_COMMIT]-()-[:ATTACHED_TO]->(mark)
        WHERE mark.predicate IN ['loading', 'loaded'] AND mark.subject = note.subject
          AND mark.digest = note.digest
      }
    UNWIND [note.extractor] + COLLECT {
      MATCH (version)<-[:FROM_SOURCE]-(receipt)
      WHERE receipt.run = run.id AND receipt.commit <= note.commit
      RETURN receipt.extractor
    } AS extractor
    RETURN [note.commit, extractor] AS reading
  }
}) AS versions
