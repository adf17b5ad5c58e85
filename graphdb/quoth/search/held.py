"""Searches what a draft holds, which no index knows, by reading all of it."""

from collections.abc import Iterator
from heapq import nlargest

from quoth.ledger import Held, Reader, users_changes
from quoth.search import hits, lucene, passages
from quoth.search.hits import Candidate
from quoth.search.matching import Filters


def with_held(
    reader: Reader, query: str, filters: Filters, candidates: list[Candidate], depth: int
) -> list[Candidate]:
    """The graph's candidates, less the claims that the draft ends, and with the draft's own.

    The two kinds of score cannot be compared, so the lists take turns, and the draft's goes first.
    """
    if not reader.held:
        return candidates
    ended = reader.held.acting_on([each.id for each in candidates])
    stored = [each for each in candidates if each.id not in ended]
    matching = (each for each in _scored(reader.held, query, filters) if each.score)
    held = nlargest(depth, matching, key=lambda each: each.score)
    if stored:
        for rank, each in enumerate(held):
            each.score = stored[min(rank, len(stored) - 1)].score
    return [*held, *stored]


def _scored(held: Held, query: str, filters: Filters) -> Iterator[Candidate]:
    """Each held claim and source that passes the filters, by its share of the query's words."""
    wanted, sought = filters.parameters, _stems(query)

    def share(text: str) -> float:
        return len(sought & _stems(text)) / (len(sought) or 1)

    new = held.changes("what", ["claim"]) if wanted["claims"] else []
    changes = list(users_changes(each.change for each in new))
    ended = held.acting_on([change.id for change in changes])
    for change in reversed(changes):
        said = change.statement
        assert said
        if (
            said.id not in ended
            and said.kind in wanted["kinds"]
            and wanted["source"] in (None, change.by.source.name)
            and filters.fits_fields(said.content.get("fields", {}))
        ):
            yield Candidate("claim", said.id, share(passages.claim_text(said.content)))
    versions = held.versions() if wanted["sources"] else []
    for name, each in {each.source.name: each for each in versions}.items():
        text = each.source.text
        if text and wanted["source"] in (None, name) and (score := share(text)):
            about = {"name": name, "digest": each.digest, "uri": each.source.uri}
            found = hits.passage_of(about, text, query, None)
            yield Candidate("source", each.id, score, source=found, stored_name=name)


def _stems(text: str) -> set[str]:
    return set(map(lucene.stem, lucene.terms(text)))
