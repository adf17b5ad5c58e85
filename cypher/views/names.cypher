// The labels, types and property keys that a view has held since it was built.
// $key -> labels, types, keys, sorts, unfounded
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
RETURN coalesce(manifest.labels, []) AS labels, coalesce(manifest.types, []) AS types,
  coalesce(manifest.keys, []) AS keys, coalesce(manifest.sorts, []) AS sorts,
  coalesce(manifest.unfounded, []) AS unfounded
