// Become the one who may write to a view, and change its manifest. No row means that the view was dropped.
// $key, $owner, $changes -> labels, types, keys, sorts, unfounded
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.written = timestamp()
WITH manifest WHERE manifest.dropped IS NULL
SET manifest += $changes, manifest.owner = $owner
RETURN coalesce(manifest.labels, []) AS labels, coalesce(manifest.types, []) AS types,
  coalesce(manifest.keys, []) AS keys, coalesce(manifest.sorts, []) AS sorts,
  coalesce(manifest.unfounded, []) AS unfounded
