// The commits in which these runs approved a draft.
// $graph, $runs, $as_of -> commit
UNWIND [id IN $runs WHERE id STARTS WITH 'approve-'] AS id
MATCH (run:Run {quoth_key: $graph + '/' + id}) USING INDEX SEEK run:Run(quoth_key)
MATCH (run)<-[:IN_RUN]-(receipt)
WHERE receipt.schema_version STARTS WITH 'quoth/draft/' AND receipt.commit <= $as_of
RETURN DISTINCT receipt.commit AS commit
