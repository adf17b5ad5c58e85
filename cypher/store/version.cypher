// What this database has been set up with: its last migration, the last migration that a client
// must know in order to use it, and the digest of the procedures and guard last installed.
// The first release kept both numbers in `version`, and refuses a store where that is too high.
// -> migrated, oldest_client, installed
OPTIONAL MATCH (store:QuothStore {name: 'quoth'})
RETURN coalesce(store.migrated, store.version, 0) AS migrated,
       coalesce(store.version, 0) AS oldest_client,
       store.plugins AS installed
