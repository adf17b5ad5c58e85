// Delete one bounded batch of a graph's cached vectors. A watermark sorts before its vectors, so a drop
// that is cut short leaves no watermark that says deleted vectors are there.
// $graph, $limit -> deleted
MATCH (cache:QuothVector)
USING INDEX SEEK cache:QuothVector(key)
WHERE cache.key STARTS WITH $graph + '/'
WITH cache ORDER BY cache.key LIMIT $limit
DETACH DELETE cache
RETURN count(*) AS deleted
