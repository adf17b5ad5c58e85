// One batch in quoth's shape: the same nodes, properties and links, with no lock and no lookup.
// $b: graph, commit, names, and the claims' columns
CYPHER replan=skip
WITH $b.graph AS graph, $b.commit AS commit
MERGE (source:Source {quoth_key: graph + '/source'})
MERGE (run:Run {quoth_key: graph + '/run'})
MERGE (schema:Schema {quoth_key: graph + '/schema'})
CREATE (receipt:Provenance {graph: graph, commit: commit, recorded_at: datetime()}),
  (receipt)-[:IN_COMMIT]->(:Commit {graph: graph, number: commit, clock: datetime()}),
  (receipt)-[:FROM_SOURCE]->(source), (receipt)-[:IN_RUN]->(run),
  (receipt)-[:UNDER_SCHEMA]->(schema)
WITH graph, commit, receipt
CALL (graph) {
  UNWIND $b.names AS name
  MERGE (entity:Entity {quoth_key: graph + '/' + name + '|'})
  ON CREATE SET entity.graph = graph, entity.name = name
  RETURN collect(entity) AS entities
}
UNWIND range(0, size($b.id) - 1) AS i
WITH graph, commit, receipt, i, entities[$b.from[i]] AS subject, entities[$b.to[i]] AS object
CREATE (receipt)-[:ATTACHED_TO]->(claim:Claim {
  id: $b.id[i], graph: graph, subject: $b.subject[i], predicate: $b.predicate[i],
  object: $b.object[i], confidence: $b.confidence[i], kind: 'fact', status: 'active',
  commit: commit, quoth_seq: commit * 1048576 + i, quoth_slot: $b.slot[i],
  quoth_print: $b.print[i], quoth_salt: $b.salt[i], quoth_digest: $b.digest[i]
}), (claim)-[:SUBJECT]->(subject), (claim)-[:OBJECT]->(object)
