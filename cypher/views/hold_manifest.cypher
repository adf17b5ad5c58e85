// Lock a view's manifest for one transaction, and change it. No row means that the view was dropped or
// taken over, and must not be written to.
// $key, $owner, $changes -> key
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.written = timestamp()
WITH manifest WHERE manifest.owner = $owner AND manifest.dropped IS NULL
SET manifest += $changes, manifest.used = timestamp()
RETURN manifest.key AS key
