// Delete one bounded batch of a dropped view. A node goes only once its relationships have, since it
// may have millions. The manifest goes last, so that a drop that is cut short can be finished.
// $key, $id, $limit -> done
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.written = timestamp()
WITH manifest, COLLECT {
  MATCH (node:QuothPlain) USING INDEX SEEK node:QuothPlain(quoth_key)
  WHERE node.quoth_key STARTS WITH $id + '/'
  RETURN node LIMIT $limit
} AS nodes
CALL (nodes) {
  UNWIND nodes AS node
  MATCH (node)-[relationship]-()
  WITH DISTINCT relationship LIMIT $limit
  DELETE relationship
  RETURN count(*) AS deleted
}
CALL (nodes) {
  UNWIND nodes AS node
  WITH node WHERE NOT EXISTS { (node)--() }
  DELETE node
}
WITH manifest, size(nodes) < $limit AND deleted < $limit AS done
FOREACH (_ IN CASE WHEN done THEN [1] END | DELETE manifest)
RETURN done
