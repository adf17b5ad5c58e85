// A snapshot's read, which fails if its graph has been dropped. The selection is any statement.
// The check follows the read, so that it also sees a drop that began meanwhile. It cannot add a row
// to columns that it does not know, so it fails by dividing by zero, and the reader asks why.
// A graph that did not exist has no anchor, and nothing to check.
// $graph, $anchor: commit, id -> the statement's columns, quoth_reading
UNWIND [true, false] AS quoth_reading
WITH quoth_reading WHERE CASE WHEN quoth_reading OR $anchor IS NULL THEN quoth_reading
ELSE 0 = 1 / size(COLLECT {
  MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
  WHERE head.closed IS NULL AND @commit_id($anchor.commit) = $anchor.id
  RETURN 1
}) END
CALL (quoth_reading) {
  @selection()
}
RETURN *
