// Change a view's manifest. No row means that the view was dropped or taken over.
// $key, $owner, $next_owner, $changes -> key
@held_manifest(manifest)
RETURN manifest.key AS key
