// Finds claims and sources by their words. `graph` and `kind` are here so that Lucene itself can
// pass over other graphs and system claims. `status` is not, so ending a claim costs it nothing.
CREATE FULLTEXT INDEX quoth_search_text IF NOT EXISTS
FOR (node:Claim|Source) ON EACH [
  node.graph, node.kind, node.subject, node.predicate, node.object, node.quote, node.name,
  node.text, node.title, node.summary, node.description
]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
