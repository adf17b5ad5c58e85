// The number of the last migration that this database has had, and the digest of the procedures and
// guard that were last installed in it.
// -> version, installed
OPTIONAL MATCH (store:QuothStore {name: 'quoth'})
RETURN coalesce(store.version, 0) AS version, store.installed AS installed
