// A clause that finds the receipts of a run. An approval also has every receipt in its commits,
// though each of those names the run that wrote it into the draft.
// @receipts_of(run, receipt), $as_of
CALL (run) {
  MATCH (run)<-[:IN_RUN]-(receipt)
  WHERE receipt.commit <= $as_of
  RETURN receipt
  UNION ALL
  WITH run WHERE run.id STARTS WITH 'approve-'
  MATCH (run)<-[:IN_RUN]-(approval)-[:IN_COMMIT]->(approved)
  WHERE approval.schema_version STARTS WITH 'quoth/draft/' AND approval.commit <= $as_of
  WITH DISTINCT run, approved
  MATCH (approved)<-[:IN_COMMIT]-(receipt)
  WHERE receipt.run <> run.id
  RETURN receipt
}
