// What a source is called.
// $graph, $id, $as_of -> name
MATCH (source:Source {quoth_key: $graph + '/' + $id}) USING INDEX SEEK source:Source(quoth_key)
RETURN toStringOrNull(@path(source)) AS name
