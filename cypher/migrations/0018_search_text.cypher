// Finds claims and sources by their words. `graph` and `kind` are here so that Lucene itself can
// pass over other graphs and system claims. `status` is not, so ending a claim costs it nothing.
// Lucene writes a segment for each commit, which takes as long as all the rest of a small one. So it
// works in the background, and whoever reads the index first waits for it to catch up.
CREATE FULLTEXT INDEX quoth_search_text IF NOT EXISTS
FOR (node:Claim|Source) ON EACH [
  node.graph, node.kind, node.subject, node.predicate, node.object, node.quote, node.name,
  node.text, node.title, node.summary, node.description
]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english', `fulltext.eventually_consistent`: true}}
