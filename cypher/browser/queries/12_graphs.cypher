// Graphs in this database
// -> graph, commits, written_at
MATCH (head:QuothGraph)
RETURN head.name AS graph, head.head AS commits, head.written_at AS written_at ORDER BY graph
