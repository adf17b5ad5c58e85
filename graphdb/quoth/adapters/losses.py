"""Tells a poor reading from a document that has changed. Not public.

The libraries turn a refusal into an empty graph, and mend JSON that was cut short, without a word.
So a reading is judged by what it loses of the claims that the document still supports.
"""

import json
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from quoth import query
from quoth.ledger import Allowance, Snapshot
from quoth.model.claim import Claim
from quoth.model.schema import Schema
from quoth.model.statement import Statement


class ChunkText(NamedTuple):
    """The text of a chunk. It is `unanswered` if nothing at all was found in it."""

    text: str
    unanswered: bool


def loss(
    now: Snapshot,
    earlier: Sequence[Claim],
    statements: Sequence[Statement],
    chunks: Sequence[ChunkText],
    schema: Schema,
    allowance: Allowance | None,
) -> str | None:
    """Why a document's new `statements` must not replace its `earlier` claims, if they must not."""

    @cache
    def old_text(source_id: str) -> str:
        return query.source(now, id=source_id).text or ""

    def is_link(said: Claim | Statement) -> bool:
        declared = schema.predicate(said.predicate)
        return declared is not None and declared.object == "entity"

    def old_chunk(claim: Claim) -> str:
        return old_text(claim.provenance.source_id)[slice(*claim.span or (None,))]

    def is_supported(claim: Claim, text: str, folded: str) -> bool:
        """A claim has no quote here, so look for its chunk or, failing that, for its names."""
        names = [claim.subject, *([claim.object or ""] if is_link(claim) else [])]
        unchanged = (chunk := old_chunk(claim)) and chunk in text
        return bool(unchanged) or all(str(name).casefold() in folded for name in names)

    def supported(claims: Collection[Claim], texts: Sequence[str]) -> list[Claim]:
        folded = (text := "\n\n".join(texts)).casefold()
        return [claim for claim in claims if is_supported(claim, text, folded)]

    known, given = set(map(_saying, earlier)), set(map(_saying, statements))
    if known <= given:
        return None
    texts = [chunk.text for chunk in chunks]
    standing = supported([claim for claim in earlier if schema.predicate(claim.predicate)], texts)
    lost = [claim for claim in standing if _saying(claim) not in given]
    gained = [each for each in statements if _saying(each) not in known]
    net = len(lost) - len(gained)
    # Relationships come last in an answer, so a cut takes them first.
    net_links = sum(map(is_link, lost)) - sum(map(is_link, gained))
    if allowance is not None:
        too_many = f"it would retract {net:,} claims that the text still supports"
        return too_many if net > allowance.of(len(standing)) else None
    if supported(lost, [chunk.text for chunk in chunks if chunk.unanswered]):
        return "nothing was found in a chunk that gave claims before"
    if net > max(2, len(standing) / 2) or net_links > max(2, sum(map(is_link, standing)) / 2):
        return f"it lacks {len(lost):,} of {len(standing):,} claims that the text still supports"
    linked = {str(end) for s in statements if is_link(s) for end in (s.subject, s.object)}
    unlinked = {each.subject for each in statements} - linked
    if net_links > 0 and any(
        is_link(claim)
        and {claim.subject, str(claim.object)} & unlinked
        and old_chunk(claim) in texts
        for claim in lost
    ):
        return "an unchanged chunk gave nodes without their relationships"
    return None


def _saying(said: Claim | Statement) -> tuple[str, str, str]:
    return said.subject, said.predicate, json.dumps(said.object, sort_keys=True)
