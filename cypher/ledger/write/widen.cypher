// Active claims whose slot was cut to another length, under a schema of another cardinality: those
// whose slot is one of $shorter, or is longer than one of $starts and begins with it.
// $graph, $shorter, $starts -> claim, source, extractor
CALL () {
  UNWIND $starts AS slot
  MATCH (claim:Claim)
  USING INDEX SEEK claim:Claim(quoth_slot, status, quoth_seq)
  WHERE claim.quoth_slot STARTS WITH slot AND claim.status = 'active'
    AND claim.quoth_seq IS NOT NULL AND claim.quoth_slot <> slot
  RETURN claim
  UNION
  UNWIND $shorter AS slot
  MATCH (claim:Claim {quoth_slot: slot, status: 'active'})
  USING INDEX SEEK claim:Claim(quoth_slot, status, quoth_seq)
  WHERE claim.quoth_seq >= 0
  RETURN claim
}
WITH claim WHERE claim.graph = $graph
MATCH (claim)<-[:ATTACHED_TO]-(receipt)-[:FROM_SOURCE]->(source)
RETURN properties(claim) AS claim, source.name AS source, receipt.extractor AS extractor
