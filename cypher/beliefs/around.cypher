// For each of some entities, the active facts that it is the subject or the object of, and that may
// hold at a moment. Only `most` claims are read on each side, and `crowded` says if there are more.
// $keys, $most, $moment, $as_of -> name, crowded, mentions (see beliefs/parts/mention)
UNWIND $keys AS key
@entity_by_key(entity, key)
CALL (entity) {
  RETURN COLLECT {
    MATCH (entity)<-[:SUBJECT]-(claim) WHERE claim.commit <= $as_of RETURN claim LIMIT $most
  } AS claims
  UNION ALL
  RETURN COLLECT {
    MATCH (entity)<-[:OBJECT]-(claim) WHERE claim.commit <= $as_of RETURN claim LIMIT $most
  } AS claims
}
RETURN entity.name AS name, size(claims) = $most AS crowded, COLLECT {
  UNWIND claims AS claim
  WITH claim WHERE claim.kind = 'fact' AND claim.subject IS NOT NULL
    AND @valid_at(claim, $moment) AND @active(claim)
  RETURN @beliefs/parts/mention(claim) ORDER BY claim.quoth_seq DESC
} AS mentions
