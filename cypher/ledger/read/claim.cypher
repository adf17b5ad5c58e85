// A claim as it stood at a commit. Every claim that quoth returns is read here: the selection is
// another statement that returns `claim`. Status comes from the links, never the node.
// $graph, $as_of -> claim, receipt, outgoing, supersedes, ending
CALL () {
  @selection()
}
RETURN
  properties(claim) AS claim,
  [(claim)<-[:ATTACHED_TO]-(receipt)-[:FROM_SOURCE]->(source) | [
    receipt.id, toString(receipt.recorded_at), receipt.run, receipt.schema_version, receipt.agent,
    receipt.extractor, receipt.reason, source.id, source.name, source.digest, @path(source)
  ]][0] AS receipt,
  [(claim)-[link:SUPERSEDES|RESTORES|DERIVED_FROM]->(other)
    WHERE other.commit <= $as_of | [type(link), other.id, link.position]] AS outgoing,
  [(claim)<-[:SUPERSEDES]-(old) | old.id] AS supersedes,
  COLLECT {
    MATCH @ending(claim, link, other)
    WITH link, coalesce([(receipt)-[:ATTACHED_TO]->(other) | receipt][0], other) AS receipt
    MATCH (receipt)-[:FROM_SOURCE]->(source)
    RETURN [link.commit, [
      receipt.id, toString(receipt.recorded_at), receipt.run, receipt.schema_version, receipt.agent,
      receipt.extractor, receipt.reason, source.id, source.name, source.digest, @path(source)
    ]]
  }[0] AS ending
