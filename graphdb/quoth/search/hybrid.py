"""Fuses the matches by words with those by meaning, and has a cross-encoder read the best."""

from collections.abc import Sequence
from typing import Any

from quoth.ledger import Reader, Writer
from quoth.search import hits, models, passages, vectors
from quoth.search.hits import Candidate
from quoth.search.matching import Filters
from quoth.search.values import Mode

RANK_OFFSET = 60
"""The constant of reciprocal rank fusion: the larger, the less the first few ranks stand out."""

RERANK_VOTES = 1.0
"""What the cross-encoder's ranking counts for, where words and meaning each count for 1."""

_STALE = (
    "Some claims or sources have no vectors yet, and can be found only by their words. "
    "Run `quoth search --build-vectors`."
)


def rank(
    writer: Writer | None,
    reader: Reader,
    text: str,
    filters: Filters,
    by_words: Sequence[Candidate],
    depth: int,
    mode: Mode,
) -> tuple[list[Candidate], tuple[str, ...]]:
    """The best `depth` candidates, and any warnings. With a writer, it first fills the cache."""
    embedder = models.embedder()
    warnings = prepare(writer, reader, embedder)
    fused = {each.id: each for each in by_words}
    for match in vectors.nearest(reader, embedder, text, filters, depth):
        candidate = fused.setdefault(match.id, Candidate(match.type, match.id))
        candidate.vector, candidate.start = match.score, match.start
    candidates = fuse(list(fused.values()))[:depth]
    if mode == "reranked":
        candidates, reranker = hits.read(reader, text, candidates), models.reranker()
        for candidate in candidates:
            candidate.rerank = reranker.score(text, _reading(candidate))
        candidates = fuse(candidates)
    return candidates, warnings


def prepare(writer: Writer | None, reader: Reader, embedder: models.Embedder) -> tuple[str, ...]:
    """Cache the vectors that are missing or, with no writer, give a warning if any are."""
    if writer:
        vectors.build(writer, reader, embedder, None)
    return () if writer or vectors.complete(reader, embedder) else (_STALE,)


def fuse(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Score by reciprocal rank in each stage that has run, and sort. First in all of them is 1."""
    for candidate in candidates:
        candidate.score = 0.0
    votes = {"text": 1.0, "vector": 1.0}
    if any(each.rerank is not None for each in candidates):
        votes["rerank"] = RERANK_VOTES
    for stage, vote in votes.items():
        scores: dict[str, Any] = {each.id: getattr(each, stage) for each in candidates}
        found = (each for each in candidates if scores[each.id] is not None)
        for rank, candidate in enumerate(sorted(found, key=lambda each: -scores[each.id])):
            candidate.score += vote / sum(votes.values()) * RANK_OFFSET / (RANK_OFFSET + rank)
    return sorted(candidates, key=lambda each: -each.score)


def _reading(candidate: Candidate) -> str:
    if candidate.claim:
        return passages.claim_text(dict(candidate.claim))
    assert candidate.source is not None
    return candidate.source.text
