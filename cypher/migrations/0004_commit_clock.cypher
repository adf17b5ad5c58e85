// Finds the commit that a moment resolves to.
CREATE INDEX quoth_commit_clock IF NOT EXISTS
FOR (commit:Commit) ON (commit.graph, commit.clock, commit.number)
