// Note that a view was asked, so that others are dropped before it.
// $key
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.used = timestamp()
