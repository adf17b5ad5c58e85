// The length of each page, for those of these versions of sources that have pages. A PDF of one
// page has no page break. The text is given too where `seek` is true.
// $graph; $paged: page_break, sources (each with id, seek) -> id, lengths, text
UNWIND $paged.sources AS wanted
MATCH (source:Source {quoth_key: $graph + '/' + wanted.id})
USING INDEX SEEK source:Source(quoth_key)
WHERE source.text IS NOT NULL
  AND (source.text CONTAINS $paged.page_break OR toLower(source.name) ENDS WITH '.pdf')
RETURN wanted.id AS id, [page IN split(source.text, $paged.page_break) | size(page)] AS lengths,
  CASE WHEN wanted.seek THEN source.text END AS text
