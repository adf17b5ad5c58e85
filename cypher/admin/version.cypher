// The number of the last migration that this database has had.
// -> version
OPTIONAL MATCH (store:QuothStore {name: 'quoth'})
RETURN coalesce(store.version, 0) AS version
