// This graph's best matches of some weighted terms, of any status. See search/filter.
// Lucene only says what matches: its scores depend on the words of every graph, and would betray
// them. The `window` claims, and as many sources, whose terms weigh most are scored here by BM25
// (k1 = 1.2, b = 0.75), with a fixed usual length for each field.
// $graph; $as_of; $search: terms (each a query, stem and weight), claims, sources, window
// -> node, score, start
UNWIND $search.terms AS term
CALL db.index.fulltext.queryNodes('quoth_search_text', term.query) YIELD node
WITH node, collect(term) AS terms, sum(term.weight) AS weight
WHERE node.graph = $graph AND node.commit <= $as_of
  AND CASE WHEN node:Claim THEN $search.claims ELSE $search.sources END
WITH node, terms
ORDER BY weight DESC, size(coalesce(node.subject, '') + coalesce(toStringOrNull(node.object), '')),
  node.commit DESC, node.quoth_seq, node.name
WITH node:Claim AS is_claim, collect([node, terms])[..$search.window] AS best
UNWIND best AS row
WITH row[0] AS node, row[1] AS terms
WITH node, terms, [
  field IN [
    [node.subject, 16.0], [node.predicate, 16.0], [node.object, 16.0], [node.name, 16.0],
    [node.title, 60.0], [node.quote, 120.0], [node.summary, 240.0], [node.description, 240.0],
    [node.text, 2000.0]
  ] WHERE field[0] IS :: STRING NOT NULL
  | {text: toLower(field[0]), damping: 1.2 * (0.25 + 0.75 * size(field[0]) / field[1])}
] AS fields
// A term that Lucene found in a form without its stem still counts for a little.
RETURN node, reduce(score = 0.0, term IN terms | score + term.weight * reduce(
  sum = 0.05, field IN fields | sum + [
    count IN [size(split(field.text, term.stem)) - 1] | count / (count + field.damping)
  ][0]
)) AS score, null AS start
ORDER BY score DESC, node.commit DESC, node.quoth_seq, node.name
