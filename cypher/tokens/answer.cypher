// The mark of a used idempotency key, with the answer if that is still cached. No row: it is unused.
// A request that wrote into a draft has a row with no commit, for as long as its answer is cached.
// $graph, $subject, $as_of -> request, commit, answer
MATCH (mark:SystemClaim {graph: $graph, subject: $subject})
USING INDEX SEEK mark:SystemClaim(graph, subject)
WHERE mark.predicate = 'applied' AND mark.commit <= $as_of
RETURN mark.request AS request, mark.commit AS commit,
  [(cache:QuothAnswer WHERE cache.until > timestamp())-[:CACHES]->(mark) | cache.text][0] AS answer
UNION ALL
MATCH (cache:QuothDraft {key: $graph + '/answer/' + $subject}) USING INDEX SEEK cache:QuothDraft(key)
WHERE cache.until > timestamp()
RETURN cache.request AS request, null AS commit, cache.text AS answer
