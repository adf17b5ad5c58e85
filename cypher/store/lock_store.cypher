// Make installers take turns, and only then read what the last one left.
// -> database, installed, guard
MATCH (store:QuothStore {name: 'quoth'})
SET store.version = store.version + 0
WITH store
CALL db.info() YIELD name
RETURN name AS database, store.plugins AS installed, store.guard AS guard
