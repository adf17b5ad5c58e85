// Add pages to a draft or, with a new edition, replace them all. Nothing is written unless the draft
// is as $expected and still open. The graph's head is locked first, so an erasure or a drop comes
// wholly after, or wholly before, and then the pages must be planned again.
// It is safe to repeat: `written` says whether the last page is there.
// $graph, $name, $draft (its new properties), $pages, $expected: edition, pages, commit -> written
@head(head, true)
SET head.head = head.head + 0
WITH head
OPTIONAL MATCH (found:QuothDraft {key: $graph + '/draft/' + $name + '/'})
USING INDEX SEEK found:QuothDraft(key)
CALL (head, found) {
  WITH head, found
  WHERE head.closed IS NULL AND found.closing IS NULL
    AND coalesce(found.edition, '') = $expected.edition AND coalesce(found.pages, 0) = $expected.pages
    AND NOT EXISTS {
      MATCH (later:Commit {graph: $graph}) USING INDEX SEEK later:Commit(graph, number)
      WHERE later.number > $expected.commit AND later.erases IS NOT NULL
    }
  CALL (found) {
    WITH found WHERE found.edition <> $draft.edition
    MATCH (old:QuothDraft) USING INDEX SEEK old:QuothDraft(key)
    WHERE old.key STARTS WITH $graph + '/page/' + $name + '/'
    DELETE old
  }
  MERGE (draft:QuothDraft {key: $graph + '/draft/' + $name + '/'})
  SET draft += $draft
  WITH draft
  UNWIND range(0, size($pages) - 1) AS i
  CREATE (:QuothDraft {
    key: $graph + '/page/' + $name + '/' + toString($draft.pages - size($pages) + i),
    edition: $draft.edition, revision: $draft.revision, body: $pages[i]
  })
}
WITH true AS done
OPTIONAL MATCH (last:QuothDraft {key: $graph + '/page/' + $name + '/' + toString($draft.pages - 1)})
USING INDEX SEEK last:QuothDraft(key)
RETURN coalesce(last.revision = $draft.revision AND last.edition = $draft.edition, false) AS written
