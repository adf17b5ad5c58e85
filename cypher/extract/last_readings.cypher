// How an extractor last read each of these documents. `recipe` holds the schema version, model and
// prompt's digest, and is null if it never did, or if the document has since gone. `cited` says
// whether a receipt of the extractor cites any version of the document. It is `unfinished` if a
// later extraction failed on it, or wrote some claims and no note. `arrived` is the digest of a
// version that was first recorded after the reading.
// $graph, $names, $extractor, $as_of
// -> readings (each [name, recipe, text_digest, cited, unfinished, arrived])
UNWIND $names AS name
WITH name, COLLECT {
  MATCH (note:SystemClaim {graph: $graph, subject: name})
  USING INDEX SEEK note:SystemClaim(graph, subject)
  WHERE note.predicate IN ['extracted', 'gone', 'failed'] AND note.extractor = $extractor
    AND note.commit <= $as_of
  RETURN note ORDER BY note.quoth_seq DESC
} AS notes, COLLECT {
  MATCH (source:Source) USING INDEX SEEK source:Source(quoth_version)
  WHERE source.quoth_version STARTS WITH $graph + '/' + name + '\n' AND source.commit <= $as_of
  RETURN source ORDER BY source.commit DESC
} AS versions
WITH name, versions, notes[0] AS last, [note IN notes WHERE note.predicate <> 'failed'][0] AS note
WITH name, versions, last, note, COLLECT {
  UNWIND versions AS source
  MATCH (source)<-[:FROM_SOURCE]-(receipt)
  WHERE receipt.extractor = $extractor AND receipt.commit <= $as_of
    AND receipt.commit > coalesce(note.commit, 0)
  RETURN DISTINCT receipt.run
} AS later_runs
WITH name,
  CASE note.predicate WHEN 'extracted' THEN [note.schema_version, note.model, note.prompt_digest]
  END AS recipe,
  note.text_digest AS text_digest,
  note IS NOT NULL OR size(later_runs) > 0 AS cited,
  coalesce(last.predicate = 'failed', false) OR any(run IN later_runs WHERE run STARTS WITH 'extract-'
    AND NOT run IN [(note)<-[:ATTACHED_TO]-(receipt) | receipt.run]) AS unfinished,
  CASE WHEN versions[0].commit > note.commit THEN versions[0].digest END AS arrived
RETURN collect([name, recipe, text_digest, cited, unfinished, arrived]) AS readings
