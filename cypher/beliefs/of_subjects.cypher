// Some subjects' claims: those that have a verdict or were renamed, the active ones if $active, and
// the ended ones if $ended.
// Each of $subjects is an entity's key, and its wanted predicates or null for all.
// $subjects, $kinds, $active, $ended, $limit, $as_of -> claim
UNWIND $subjects AS subject
@entity_by_key(entity, subject[0])
MATCH (entity)<-[:SUBJECT]-(claim)
WHERE claim.commit <= $as_of AND claim.kind IN $kinds
  AND (subject[1] IS NULL OR claim.predicate IN subject[1])
WITH claim
WHERE CASE WHEN CASE WHEN @active(claim) THEN $active ELSE $ended END THEN true ELSE EXISTS {
  MATCH (claim)-[link:ABOUT|RESTORES]-(other)
  WHERE CASE type(link)
    WHEN 'ABOUT' THEN other.predicate = 'review' AND other.commit <= $as_of
    ELSE other.quoth_seq < claim.quoth_seq
      AND (other.subject <> claim.subject OR other.predicate <> claim.predicate) END
} END
RETURN claim LIMIT $limit
