// The open drafts of a graph, or the one with $name. One is `closed` if the system claim of its
// approval or rejection is written, and only its nodes are left to delete.
// $graph, $name -> draft, closed
MATCH (draft:QuothDraft) USING INDEX SEEK draft:QuothDraft(key)
WHERE draft.key STARTS WITH $graph + '/draft/' + coalesce($name + '/', '')
RETURN properties(draft) AS draft, EXISTS {
  MATCH (note:SystemClaim {graph: $graph, subject: draft.name})
  USING INDEX SEEK note:SystemClaim(graph, subject)
  WHERE note.predicate IN ['approved', 'rejected'] AND note.draft = draft.id
} AS closed
ORDER BY draft.name
