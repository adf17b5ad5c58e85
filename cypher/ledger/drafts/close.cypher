// Stop or, with a null $closing, allow again the writes to a draft that is at $revision.
// A draft that is closing already keeps the run that began it. No row means that it has changed.
// $graph, $name, $revision, $closing (a run's id) -> closing
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head
MATCH (draft:QuothDraft {key: $graph + '/draft/' + $name + '/'})
USING INDEX SEEK draft:QuothDraft(key)
WHERE draft.revision = $revision
SET draft.closing = CASE WHEN $closing IS NOT NULL THEN coalesce(draft.closing, $closing) END
RETURN draft.closing AS closing
