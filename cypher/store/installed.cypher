// Record what was installed, or whether the user wants the guard.
// $state: plugins, guard or both
MATCH (store:QuothStore {name: 'quoth'})
SET store += $state
