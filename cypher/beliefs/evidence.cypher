// What beliefs are formed from, for each claim of a selection: [properties, receipt, ties]. The ties
// are null, or [ending, links, inputs]. The links are to what it superseded or restores, and from its
// verdicts. A row holds thousands of claims, since each row costs the driver more than its values do.
// $as_of -> claims
CALL () { @selection() }
MATCH (claim)<-[:ATTACHED_TO]-(receipt)-[:FROM_SOURCE]->(source)
WITH collect([
  properties(claim),
  [source.name, source.digest, receipt.extractor, receipt.schema_version],
  // Most claims have no link but those to their receipt, subject and object.
  CASE WHEN COUNT { (claim)--() } > 2 + COUNT { (claim)-[:OBJECT]->() } THEN [
    [@ending(claim, link, ) | [link.commit, link.by_name]][0],
    [(claim)-[link:SUPERSEDES|RESTORES|ABOUT]-(other)
      WHERE CASE type(link)
        WHEN 'ABOUT' THEN other.predicate = 'review' AND other.commit <= $as_of
        ELSE other.quoth_seq < claim.quoth_seq END |
      CASE type(link)
        WHEN 'ABOUT' THEN ['ABOUT', other.id, other.quoth_seq, other.object, other.any_source]
        WHEN 'RESTORES' THEN ['RESTORES', other.id, other.subject, other.predicate]
        ELSE ['SUPERSEDES', other.id, link.by_name] END],
    CASE WHEN claim.rule IS NOT NULL THEN [(claim)-[:DERIVED_FROM]->(input) | input.id] END
  ] END
]) AS claims
UNWIND range(0, size(claims) - 1, 2000) AS start
RETURN claims[start..start + 2000] AS claims
