// Delete a draft and its pages, unless another has been opened under its name.
// $graph, $name, $id
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head
MATCH (draft:QuothDraft {key: $graph + '/draft/' + $name + '/'})
USING INDEX SEEK draft:QuothDraft(key)
WHERE draft.id = $id
CALL () {
  MATCH (page:QuothDraft) USING INDEX SEEK page:QuothDraft(key)
  WHERE page.key STARTS WITH $graph + '/page/' + $name + '/'
  DELETE page
}
DETACH DELETE draft
