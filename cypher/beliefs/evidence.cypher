// What beliefs are formed from, for the claims of a selection: a list of [receipt, claims]. One row
// holds it all, and a claim is a list, since rows and keys cost the driver more than values do.
// Each claim ends with its other properties, but for the $unwanted ones, and its ties. Those are null,
// or [ending, links, inputs]. The links are to what it superseded or restores, and from its verdicts.
// $unwanted (a map, which is quicker to look in than a list), $as_of -> receipts
CALL () { @selection() }
MATCH (claim)<-[:ATTACHED_TO]-(receipt)
WITH receipt, collect([
  claim.id, claim.quoth_seq, claim.kind, claim.quoth_print,
  claim.subject, claim.predicate, claim.object,
  [key IN keys(claim) WHERE $unwanted[key] IS NULL | [key, claim[key]]],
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
MATCH (receipt)-[:FROM_SOURCE]->(source)
RETURN collect([
  [source.name, source.digest, receipt.extractor, receipt.schema_version], claims
]) AS receipts
