// What is needed to take held changes out of a view, or null if it holds none. See views/undoing.py.
// $key -> undo
MATCH (manifest:QuothMark {key: $key}) USING INDEX SEEK manifest:QuothMark(key)
RETURN manifest.undo AS undo
