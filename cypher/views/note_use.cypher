// Note that a view is asked, so that others are dropped before it. No process moves it for the next
// $reserve seconds, which may be 0.
// $key, $reserve
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
SET manifest.used = timestamp()
WITH manifest, timestamp() + 1000 * $reserve AS until
WHERE $reserve > 0 AND until > coalesce(manifest.reserved, 0)
SET manifest.reserved = until
