// Change a view's manifest, and its nodes by the selection, which is any statement. No row means that
// the view was dropped or taken over, and nothing was written.
// $key, $owner, $next_owner, $changes -> key, and the selection's columns
CYPHER replan=skip
@held_manifest(manifest)
WITH manifest.key AS key
CALL () {
  @selection()
}
RETURN *
