// Delete the answers that are kept for retries of writes into drafts.
// $graph
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head
MATCH (cache:QuothDraft) USING INDEX SEEK cache:QuothDraft(key)
WHERE cache.key STARTS WITH $graph + '/answer/'
DELETE cache
