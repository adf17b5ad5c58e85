// One open draft of a name in a graph.
CREATE CONSTRAINT quoth_draft IF NOT EXISTS FOR (draft:QuothDraft) REQUIRE draft.key IS UNIQUE
