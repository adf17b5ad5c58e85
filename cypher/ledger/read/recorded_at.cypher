// When a snapshot's last commit was recorded. No row means that it is from before the first.
// $graph, $as_of -> recorded_at
MATCH (commit:Commit {graph: $graph, number: $as_of}) USING INDEX SEEK commit:Commit(graph, number)
RETURN toString(commit.recorded_at) AS recorded_at
