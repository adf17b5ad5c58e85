// An expression: a claim's id, subject, predicate and object, whether that is an entity, and how
// many claims its subject has.
// @beliefs/parts/mention(claim)
[
  claim.id, claim.subject, claim.predicate, left(toStringOrNull(claim.object), 1000),
  EXISTS { (claim)-[:OBJECT]->() },
  [(claim)-[:SUBJECT]->(mentioned) | COUNT { (mentioned)<-[:SUBJECT]-() }][0]
]
