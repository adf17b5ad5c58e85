// Start counting the cost of a view's moves back afresh, since another view is built to spare them.
// $key
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.dragged = 0
