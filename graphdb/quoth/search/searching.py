"""One search, from the text that was typed to the retrieval that is recorded."""

import os
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Literal, get_args

from quoth.beliefs import marked
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.verdicts import withdrawn_texts
from quoth.extras import require
from quoth.forwarding import forwarded
from quoth.ledger import Repository, Snapshot, reader_of, writer_of
from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.model.statement import Kinds
from quoth.places import stored_name
from quoth.search import further, hits, lucene, matching, spellings
from quoth.search.held import HeldIndex
from quoth.search.hits import Candidate
from quoth.search.matching import Filters, Match, Scalar
from quoth.search.values import Hit, Mode, Results
from quoth.usage import backlog, notes

QUERY = 2_000
"""Characters in the text of a search."""

HITS = 1_000
"""Hits of one search."""

_RUNNERS_UP = 20
"""Matches beyond the limit that good outcomes can lift into it."""

_DEEPEST = 2_000
"""Matches beyond which no more are sought, when all so far are judged wrong."""

_FURTHER_WEIGHT = 0.5
"""The gain for holding all of a search in further words, as a share of the best BM25 score."""

_FUSED_SWAY = 0.1
"""Fused scores lie close together: at full strength, outcomes would outvote relevance."""


@forwarded
def search(
    within: Repository | Snapshot,
    text: str,
    *,
    limit: int = 10,
    mode: Mode = "text",
    only: Literal["claims", "sources"] | None = None,
    kind: Kinds = None,
    source: str | None = None,
    fields: Mapping[str, Scalar] | None = None,
    as_of: int | datetime | None = None,
    work: str | None = None,
    record: bool | None = None,
) -> Results:
    """Find the active claims and the current sources that fit some text, best first.

    A name finds its other spellings too, and claims that are judged wrong come last.

    Given a `Snapshot`, it writes nothing. Given a `Repository`, it reads at `as_of` or now, and
    records a retrieval, for `work` if that is given, in the background: see `quoth.usage.flush`.
    `record=False` or QUOTH_RECORD_RETRIEVALS=0 switches that off.

    Words in double quotation marks are sought as one; the text has no other syntax. Filtering by
    `kind` or `fields` leaves out sources. The modes "hybrid" and "reranked" need `quoth[hybrid]`,
    and vectors: given a repository, they cache those missing.
    """
    check(text, limit, mode)
    notes.Usage(work=work)
    repo, snapshot = pinned(within, as_of, record)
    filters = Filters(only, kind, source and stored_name(reader_of(snapshot), source), fields)
    index = HeldIndex(reader_of(snapshot))
    filters.leave_out([*index.replaced, *(each.id for each in withdrawn_texts(snapshot))])

    reader = reader_of(marked(snapshot))
    gatherer = Gatherer(reader)
    writer = writer_of(repo) if repo else None
    candidates, used = _by_text(gatherer, text, filters, limit)
    depth = max(limit + _RUNNERS_UP, len(candidates))
    more, warnings = further.find(writer, reader, text, filters, depth)
    candidates = _merged(candidates, more)[:depth]
    if mode != "text":
        require("hybrid", f"The search mode {mode}")
        from quoth.search import hybrid

        candidates, stale = hybrid.rank(writer, reader, text, filters, candidates, depth, mode)
        warnings += stale
    if reader.held:
        candidates = _with_held(index, text, filters, candidates, depth)
    sway = 1.0 if mode == "text" else _FUSED_SWAY
    if gatherer.has_verdicts:
        hits.read(reader, text, [each for each in candidates if each.type == "claim"])
    best = hits.best(reader, text, candidates, limit, sway=sway if used else 0.0)

    note_retrieval(repo, snapshot, text, [_topic(hit, candidates) for hit in best], work, record)
    return Results(query=text, mode=mode, commit=snapshot.commit, hits=best, warnings=warnings)


def pinned(
    within: Repository | Snapshot, as_of: int | datetime | None, record: bool | None
) -> tuple[Repository | None, Snapshot]:
    """The repository that a retrieval is recorded in, if any, and the snapshot to read."""
    if isinstance(within, Repository):
        return within, within.now() if as_of is None else within.as_of(as_of)
    if as_of is not None or record:
        raise InvalidInput("A snapshot has its moment, and never records. Search the repository.")
    return None, within


def records_retrievals() -> bool:
    return os.environ.get("QUOTH_RECORD_RETRIEVALS", "").lower() not in ("0", "false", "no")


def note_retrieval(
    repo: Repository | None,
    snapshot: Snapshot,
    text: str,
    topics: list[notes.Topic],
    work: str | None,
    record: bool | None,
) -> None:
    """Record what was found, in the background, unless that is switched off."""
    if record is None:
        record = records_retrievals()
    # A mistyped name must not bring a graph into being.
    # What was asked of a draft, and found in it, must not reach the graph.
    if repo and record and snapshot.commit and not snapshot.draft:
        by = notes.receipt(repo.graph, None, None)
        backlog.defer(writer_of(repo), notes.retrieved(by, text, topics, notes.OWN_ENGINE, work))


def _by_text(
    gatherer: Gatherer, text: str, filters: Filters, limit: int
) -> tuple[list[Candidate], bool]:
    """The matches under any spelling, deep enough to hold `limit` that are not judged wrong.

    Also says whether the graph has any uses to rank by.
    """
    reader, depth = gatherer.reader, limit + _RUNNERS_UP
    found = matching.by_text(reader, text, filters, depth)
    if gatherer.has_aliases:
        claims = reader.fetch(each.id for each in found.matches if each.type == "claim")
        seen = [end for c in claims for end in (c.subject, c.object) if isinstance(end, str)]
        if (wider := spellings.widened(gatherer, text, seen)) != text:
            text, found = wider, matching.by_text(reader, wider, filters, depth)
    while gatherer.has_verdicts and len(found.matches) == depth < _DEEPEST:
        claims = reader.fetch(each.id for each in found.matches if each.type == "claim")
        if depth - sum(bool(claim.judged_wrong) for claim in claims) >= limit:
            break
        depth *= 4
        found = matching.by_text(reader, text, filters, depth)
    return [Candidate(m.type, m.id, m.score, text=m.score) for m in found.matches], found.used


@forwarded
def cache_words(repo: Repository, *, progress: Callable[[int], None] | None = None) -> None:
    """Prepare a large graph for searches by parts of words, and by fields.

    Each search of a repository does a little of this by itself. It makes no commit, and carries on
    where an interrupted call stopped. `progress` is told the commit that it has reached.
    """
    writer = writer_of(repo)
    further.cache(writer, writer.now(), progress)


@forwarded
def build_vectors(
    repo: Repository, *, rebuild: bool = False, progress: Callable[[int], None] | None = None
) -> int:
    """Cache the vectors that hybrid search lacks, and return how many were made.

    It makes no commit, and carries on where an interrupted call stopped. `rebuild` first drops the
    graph's vectors, of every model. `progress` is told the count so far.
    """
    require("hybrid", "Building vectors")
    from quoth.search import models, vectors

    writer, embedder = writer_of(repo), models.embedder()
    if rebuild:
        vectors.drop(writer)
    return vectors.build(writer, writer.now(), embedder, progress)


def _merged(by_index: list[Candidate], by_further_words: list[Match]) -> list[Candidate]:
    merged = {each.id: each for each in by_index}
    weight = _FURTHER_WEIGHT * (by_index[0].score if by_index else 1)
    for match in by_further_words:
        candidate = merged.setdefault(match.id, Candidate(match.type, match.id))
        candidate.text = candidate.score = candidate.score + weight * match.score
    return sorted(merged.values(), key=lambda each: -each.score)


def _with_held(
    index: HeldIndex, text: str, filters: Filters, candidates: list[Candidate], depth: int
) -> list[Candidate]:
    """The two kinds of score cannot be compared, so each of a draft's takes one of the graph's."""
    ended = index.ended([each.id for each in candidates])
    stored = [each for each in candidates if each.id not in ended]
    own = index.by_terms(index.counted(lucene.sought(text), []), filters, depth)
    return [
        Candidate(
            each.type, each.id, stored[min(at, len(stored) - 1)].score if stored else each.score
        )
        for at, each in enumerate(own)
    ] + stored


def check(text: str, limit: int, mode: str) -> None:
    limits.check("A search", len(text), QUERY)
    if not text.strip():
        raise InvalidInput("Give some text to search for.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InvalidInput("The text holds half of a surrogate pair: it is not Unicode.")
    if limit < 1:
        raise InvalidInput("The limit must be at least 1.")
    limits.check("A search", limit, HITS, "hits")
    if mode not in get_args(Mode):
        raise InvalidInput(f"The mode of a search is one of {', '.join(get_args(Mode))}.")


def _topic(hit: Hit, candidates: list[Candidate]) -> notes.Topic:
    if hit.source is None:
        return notes.Topic(hit.id, None)
    name = next(each.stored_name for each in candidates if each.id == hit.id)
    return notes.Topic(hit.id, Source(name=name, digest=hit.source.digest or ""))
