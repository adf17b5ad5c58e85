// A claim's status as of a commit, which the node's own `status` and labels do not tell.
// given, claim -> given, claim, status
WITH given, claim, coalesce(
  [(claim)-[link:SUPERSEDES|RETRACTS]-() WHERE link.ends = claim.id AND link.commit <= given.as_of |
    CASE type(link) WHEN 'SUPERSEDES' THEN 'superseded' ELSE 'retracted' END][0],
  'active') AS status
