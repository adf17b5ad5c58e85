// Mark views as dropped, after which nobody asks them or writes to them. $key is that of one view,
// or what the keys of all a graph's views start with.
// $key -> key, id
MATCH (manifest:QuothMark) USING INDEX SEEK manifest:QuothMark(key)
WHERE manifest.key STARTS WITH $key
SET manifest.dropped = true, manifest.seals = null
RETURN manifest.key AS key, manifest.id AS id
