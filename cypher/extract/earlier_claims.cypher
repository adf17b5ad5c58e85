// The claims that an extractor's next reading of these documents must take account of: the active
// ones, those that a standing correction replaced, and those that the revert of a run ended.
// An active claim is `partial` if an extraction wrote it and did not finish the document.
// `revert` is the commit in which a revert brought an active claim back, or ended the claim.
// `since` is the commit from which the extractor has read the text that it read last.
// $graph, $names, $extractor, $as_of -> name, since, claims (each [properties, schema, state, revert])
UNWIND $names AS name
WITH name, COLLECT {
  MATCH (note:SystemClaim {graph: $graph, subject: name})
  USING INDEX SEEK note:SystemClaim(graph, subject)
  WHERE note.predicate IN ['extracted', 'gone'] AND note.extractor = $extractor
    AND note.commit <= $as_of
  RETURN [note.commit, coalesce(note.text_digest, '')] ORDER BY note.quoth_seq
} AS readings
RETURN name,
  reduce(first = null, reading IN readings |
    CASE WHEN reading[1] = readings[-1][1] THEN coalesce(first, reading[0]) END) AS since,
  COLLECT {
    WITH [name, $extractor] AS scope
    @scope_receipts(receipt, scope)
    MATCH (receipt)-[:ATTACHED_TO]->(claim)
    WHERE claim.kind <> 'system' AND claim.subject IS NOT NULL
    OPTIONAL MATCH @ending(claim, link, other)
    WITH claim, receipt, link, other,
      CASE WHEN link IS NULL THEN receipt WHEN other:Claim
        THEN [(other)<-[:ATTACHED_TO]-(successors) | successors][0] ELSE other END AS last
    WITH claim, receipt, link, other,
      CASE WHEN last.run STARTS WITH 'revert-' THEN last.commit END AS revert
    WITH claim, receipt, revert, CASE
      WHEN link IS NULL AND receipt.run STARTS WITH 'extract-'
        AND receipt.commit > coalesce(readings[-1][0], 0) THEN 'partial'
      WHEN link IS NULL THEN 'active'
      WHEN revert IS NOT NULL THEN 'reverted'
      WHEN link.by_name AND other:Claim AND @active(other) THEN 'corrected'
    END AS state
    WHERE state IS NOT NULL
    RETURN [properties(claim), receipt.schema_version, state, revert] ORDER BY claim.quoth_seq
  } AS claims
