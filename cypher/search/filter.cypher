// Those of a search's matches that are current and pass its filters, best first. The selection
// is a statement that returns `node`, `score` and `start`, best first. `seen` counts
// the matches before filtering, and `used` says whether the graph has any uses to rank by.
// $graph; $as_of; $search: query, window, limit, claims, sources, kinds, source, fields,
// withdrawn (ids of sources)
// -> seen, used, matches (each [type, id, score, start, properties])
CALL () {
  @selection()
}
WITH collect([node, score, start]) AS found
RETURN size(found) AS seen,
  EXISTS {
    MATCH (use:SystemClaim {graph: $graph}) USING INDEX SEEK use:SystemClaim(graph, entry_id)
    WHERE use.entry_id IS NOT NULL
  } AS used,
  COLLECT {
    UNWIND found AS row
    WITH row[0] AS node, row[1] AS score, row[2] AS start
    WHERE node.graph = $graph AND node.commit <= $as_of AND node.quoth_salt IS NOT NULL
    WITH node, score, start
    WHERE CASE WHEN node:Claim THEN
      $search.claims AND node.kind IN $search.kinds
      // Lists and nested values are compared exactly by the caller.
      AND all(field IN $search.fields WHERE
        toStringOrNull(node[field[0]]) = field[1] OR node[field[0]] = field[2]
        OR node.quoth_json CONTAINS field[3])
      AND @active(node)
      AND ($search.source IS NULL OR EXISTS {
        (node)<-[:ATTACHED_TO]-()-[:FROM_SOURCE]->(source) WHERE source.name = $search.source
      })
    ELSE
      $search.sources AND node.text IS NOT NULL
      AND node.name = coalesce($search.source, node.name)
      AND NOT node.id IN $search.withdrawn AND NOT @gone(node.name)
      // Most sources have one version, and telling the current one of several costs far more.
      AND CASE WHEN EXISTS {
        MATCH (other:Source) USING INDEX SEEK other:Source(quoth_version)
        WHERE other.quoth_version STARTS WITH $graph + '/' + node.name + '\n' AND other <> node
      } THEN EXISTS {
        WITH node, node.name AS name
        @current_version(name, current, since)
        WITH node, current WHERE current = node
        RETURN current
      } ELSE true END
    END
    RETURN [
      CASE WHEN node:Claim THEN 'claim' ELSE 'source' END, node.id, score, start,
      CASE WHEN size($search.fields) > 0 THEN properties(node) END
    ] LIMIT $search.limit
  } AS matches
