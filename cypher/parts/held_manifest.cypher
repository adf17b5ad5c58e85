// Clauses that lock a view's manifest, and change it. They give no row if the view was dropped or
// taken over. Each write names a new owner, so one that is sent twice is not applied twice.
// @held_manifest(manifest), $key, $owner, $next_owner, $changes
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.written = timestamp()
WITH manifest WHERE manifest.owner = $owner AND manifest.dropped IS NULL
SET manifest += $changes, manifest.owner = $next_owner, manifest.used = timestamp()
