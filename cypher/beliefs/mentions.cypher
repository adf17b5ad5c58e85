// The claims of a selection, in short. See beliefs/parts/mention.
// -> mentions
CALL () { @selection() }
WITH claim WHERE claim.subject IS NOT NULL
RETURN collect(@beliefs/parts/mention(claim)) AS mentions
