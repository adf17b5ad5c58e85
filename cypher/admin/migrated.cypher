// Record a migration as done. The version never goes down, so racing writers do no harm.
// $version
MERGE (store:QuothStore {name: 'quoth'})
SET store.version = CASE WHEN store.version > $version THEN store.version ELSE $version END
