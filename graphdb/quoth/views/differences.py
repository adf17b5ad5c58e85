"""Which subjects and predicates a move must rewrite. Each part of a `Position` has a rule."""

from collections.abc import Callable, Iterator
from itertools import islice

from quoth.beliefs.changes import touched_since
from quoth.beliefs.evidence import Pair
from quoth.beliefs.gathering import Gatherer
from quoth.format.record import place, ranges
from quoth.ledger import PAGE, Reader
from quoth.model.claim import Claim
from quoth.model.statement import Kind
from quoth.views.lens import Without, visible
from quoth.views.manifests import Position


def differences(
    gatherer_at: Callable[[int], Gatherer], kinds: tuple[Kind, ...], one: Position, other: Position
) -> Iterator[Pair]:
    """Every pair whose beliefs differ between two positions, and some others."""
    gatherer = gatherer_at(other.commit)
    reader = gatherer.reader
    if one.commit != other.commit:
        earlier, later = sorted((one.commit, other.commit))
        yield from touched_since(gatherer_at(later), earlier, kinds)
    if one.since != other.since:
        after, through = sorted((one.since, other.since))
        dated = reader.select("views/changing", after=after, through=through, kinds=[*kinds])
        yield from _pairs(gatherer, dated)
    if one.without != other.without:
        yield from _pairs(gatherer, _hidden_by_one(reader, kinds, one.without, other.without))


def _hidden_by_one(
    reader: Reader, kinds: tuple[Kind, ...], one: Without | None, other: Without | None
) -> Iterator[Claim]:
    """The claims that only one of two lenses leaves out."""
    for source in {without[0] for without in (one, other) if without}:
        commits = {
            commit
            for row in reader.rows("views/commits_by", source=source)
            if visible(one, source, row["extractor"]) != visible(other, source, row["extractor"])
            for commit in row["commits"]
        }
        stretches = [[place(first), place(last + 1) - 1] for first, last in ranges(commits)]
        yield from reader.within(stretches, source=source, kinds=[*kinds], statuses=["active"])


def _pairs(gatherer: Gatherer, claims: Iterator[Claim]) -> Iterator[Pair]:
    """The canonical subject and the predicate of each claim."""
    while page := list(islice(claims, PAGE)):
        yield from gatherer.pairs_of(page)
