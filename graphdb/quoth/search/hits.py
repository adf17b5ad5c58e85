"""Candidates on their way to being hits: scored, weighed by their outcomes, and read in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from quoth.beliefs.doubting import unbelieved
from quoth.format.encoding import Document
from quoth.ledger import Reader, Snapshot
from quoth.model import limits
from quoth.model.claim import Claim
from quoth.model.pages import page_at
from quoth.search import held, passages
from quoth.search.values import Hit, Passage, Scores
from quoth.usage import learning


@dataclass(slots=True)
class Candidate:
    """`score` is positive, and is what the last stage ranked by."""

    type: Literal["claim", "source"]
    id: str
    score: float = 0.0
    start: int | None = None
    text: float | None = None
    vector: float | None = None
    rerank: float | None = None
    claim: Claim | None = None
    source: Passage | None = None
    stored_name: str = ""


def read(reader: Reader, query: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Fill in each one's claim or passage, leaving out any that was erased meanwhile."""
    unread = {each.id: each for each in candidates if not (each.claim or each.source)}
    for claim in reader.fetch(id for id, each in unread.items() if each.type == "claim"):
        unread[claim.id].claim = None if claim.erased else claim
    ids = [id for id, each in unread.items() if each.type == "source"]
    # A text is read whole only if the words that found it are not in its beginning.
    for length in (passages.REACH, limits.SOURCE_TEXT):
        rows, ids = held.texts(reader, ids, length), []
        for row in rows:
            candidate, text = unread[row.pop("id")], row.pop("text")
            candidate.stored_name = row.pop("stored_name")
            candidate.source = passage_of(row, text, query, candidate.start)
            if len(text) == length and candidate.start is None and not candidate.source.match:
                ids.append(candidate.id)
    return [each for each in candidates if each.claim or each.source]


def passage_of(source: Document, text: str, query: str, start: int | None) -> Passage:
    span = (
        passages.best_span(text, query) if start is None else (start, passages.end_of(text, start))
    )
    passage = text[slice(*span)]
    found = passages.locate(passage, query)
    match = found and (span[0] + found[0], span[0] + found[1])
    page = page_at(source["name"], text, (match or span)[0])
    return Passage(**source, text=passage, span=span, match=match, page=page)


def best(
    reader: Reader, query: str, candidates: Sequence[Candidate], limit: int, *, sway: float
) -> tuple[Hit, ...]:
    """The best candidates once outcomes are weighed in, at `sway` times their full strength.

    Those that have been read, and are judged wrong, come last.
    """
    found = learning.standings_for_search(reader, [each.id for each in candidates]) if sway else {}
    standings = {id: whole for id, (whole, _) in found.items()}
    own = {id: standing for id, (_, standing) in found.items() if standing}
    weights = {each.id: 1 + sway * (learning.weight(own.get(each.id)) - 1) for each in candidates}
    ranked = sorted(candidates, key=lambda each: -each.score * weights[each.id])
    ranked.sort(key=lambda each: bool(each.claim and each.claim.judged_wrong))
    chosen = read(reader, query, ranked[:limit])
    doubts = unbelieved(Snapshot(reader), (each.claim for each in chosen if each.claim))
    return tuple(
        Hit(
            type=each.type,
            id=each.id,
            score=each.score * weights[each.id],
            scores=Scores(
                text=each.text, vector=each.vector, rerank=each.rerank, usage=weights[each.id]
            ),
            claim=each.claim,
            source=each.source,
            standing=standings.get(each.id),
            own_standing=own.get(each.id),
            misleading=each.id in own and own[each.id].verdict == "misleading",
            believed=each.id not in doubts if each.claim else None,
            explanation=doubts.get(each.id),
        )
        for each in chosen
    )
