// The different [kind, subject, predicate] among the claims of a selection, erased ones aside.
// -> topics
CALL () { @selection() }
RETURN collect(DISTINCT CASE WHEN claim.subject IS NOT NULL THEN
  [claim.kind, claim.subject, claim.predicate] END) AS topics
