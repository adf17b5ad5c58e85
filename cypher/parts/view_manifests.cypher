// A list of what the manifests of a graph's views say. `idle` and `silent` are in seconds.
// @view_manifests(graph_name)
COLLECT {
  MATCH (manifest:QuothMark) USING INDEX SEEK manifest:QuothMark(key)
  WHERE manifest.key STARTS WITH graph_name + '/'
  RETURN manifest {
    .id, .slot, .name, .family, .seals, .trail, .dropped, .dragged,
    reserved: manifest.reserved > timestamp(),
    idle: (timestamp() - manifest.used) / 1000.0, silent: (timestamp() - manifest.written) / 1000.0
  }
}
