// Cache the answer to a request that wrote into a draft. Any erasure deletes all such answers, and
// nothing is cached if there has been one after the commit at which the request $began. Also remove
// a few answers that have had their day. The head is locked first, to wait for an erasure under way.
// $graph, $subject, $request, $answer, $began, $seconds
MATCH (head:QuothGraph {name: $graph}) USING INDEX SEEK head:QuothGraph(name)
SET head.head = head.head + 0
WITH head
CALL () {
  MATCH (old:QuothAnswer {graph: $graph}) USING INDEX SEEK old:QuothAnswer(graph, until)
  WHERE old.until <= timestamp()
  WITH old LIMIT 20
  DETACH DELETE old
}
WITH head WHERE NOT EXISTS {
  MATCH (erasure:SystemClaim {graph: $graph, predicate: 'erased'})
  USING INDEX SEEK erasure:SystemClaim(graph, predicate, quoth_seq)
  WHERE erasure.quoth_seq >= 0 AND erasure.commit > $began
}
MERGE (cache:QuothDraft {key: $graph + '/answer/' + $subject})
SET cache:QuothAnswer, cache.graph = $graph, cache.request = $request, cache.text = $answer,
  cache.until = timestamp() + $seconds * 1000
