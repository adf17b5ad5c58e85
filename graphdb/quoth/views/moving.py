"""Brings a view to a commit: by building it, or by rewriting only what differs."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from quoth.beliefs import Belief
from quoth.beliefs.changes import touched
from quoth.beliefs.evidence import Pair
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.listing import all_beliefs, beliefs_of
from quoth.format.encoding import random_hex
from quoth.format.record import place, ranges
from quoth.format.rules import stored
from quoth.ledger import PAGE, Reader, Snapshot
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, LimitExceeded
from quoth.model.schema import Schema
from quoth.model.times import EARLIEST, parse_time, stamp
from quoth.views import layout
from quoth.views.filling import Filler, Naming, TooManyNames
from quoth.views.home import Home
from quoth.views.lens import Lens, Without, visible
from quoth.views.manifests import Manifest, Position, Seal, parse_manifests
from quoth.views.plain import IS_A, plain_graph

Progress = Callable[[int, int | None], None]
"""Is told how many claims have been laid out so far, and of how many at most, if that is known."""

PAIRS = 2_000
"""Pairs of subject and predicate that a move rewrites at a time."""

_AHEAD = 10_000
_SEALS = 16
_REPAIRS = 3
_REPORT_EVERY = 1_000


class Survey(NamedTuple):
    """The position that a reader and a lens ask for, and the manifests beside the ledger.

    `reader` sees those manifests' views whole. `until` is when a period next begins or ends.
    """

    position: Position
    manifests: list[Manifest]
    reader: Reader
    until: datetime | None

    @property
    def dated(self) -> bool:
        """Whether another moment than the lens's could give another view."""
        return self.until is not None or self.position.since != stamp(EARLIEST)


def survey(reader: Reader, lens: Lens) -> Survey:
    asked = {"graph": reader.graph, "commits": [reader.commit], "as_of": reader.commit}
    moment = lens.moment and stamp(lens.moment)
    (row,), pin = reader.database.pin("views/survey", {**asked, "moment": moment}, reader.pin)
    hash = dict(row["hashes"]).get(reader.commit)
    since = stamp(max(map(parse_time, row["earlier"]), default=EARLIEST))
    return Survey(
        Position(reader.commit, hash, row["erasure"], lens.without, since, layout.VERSION),
        parse_manifests(reader.graph, row["manifests"]),
        replace(reader, pin=pin),
        min(map(parse_time, row["later"]), default=None),
    )


def standing(reader: Reader, positions: Iterable[Position]) -> set[Position]:
    """The positions that still mean what they did: same graph, same layout, and no new erasure."""
    given = set(positions)
    (row,) = reader.rows(
        "views/survey", commits=sorted({each.commit for each in given}), moment=None
    )
    hashes = {0: None, **dict(row["hashes"])}
    return {
        each
        for each in given
        if (each.erasure, each.version) == (row["erasure"], layout.VERSION)
        and hashes.get(each.commit, "") == each.hash
    }


def movable(reader: Reader, manifests: list[Manifest]) -> list[Manifest]:
    """The views that a move can start from. The others are only good for dropping."""
    valid = standing(reader, (position for manifest in manifests for position in manifest.trail))
    return [
        manifest
        for manifest in manifests
        if not manifest.dropped
        and 0 < len(manifest.trail) <= _REPAIRS + 1
        and valid >= {*manifest.trail}
    ]


def count_claims(reader: Reader, after: int, through: int, limit: int = 2**62) -> int:
    """How many claims the commits in a range wrote, counting no further than `limit`."""
    asked = {"first": place(after + 1), "last": place(through + 1) - 1, "limit": limit}
    count: int = reader.rows("views/count_claims", **asked)[0]["claims"]
    return count


@dataclass(frozen=True)
class Mover:
    """Brings views in `home` to `position`, which is the reader's. It needs the home's turn."""

    home: Home
    reader: Reader
    position: Position
    lens: Lens
    naming: Naming = layout.stored
    progress: Progress | None = None

    def bring(self, start: Manifest | None, name: str | None = None) -> Manifest:
        """Move a view here, or with no `start` build one. Returns its manifest, sealed."""
        if start is None:
            return self._build(name)
        try:
            return start if start.seal(self.position) else self._move(start)
        except TooManyNames:
            # A moved view also counts the names that it once had.
            self.home.drop(start)
            return self._build(name)

    def _build(self, name: str | None) -> Manifest:
        manifest = self.home.add(self.lens, name)
        try:
            # A drop of the graph that began before the manifest was made would not have found it.
            snapshot = self._at(self._head(), self.position)
            filler = Filler(self.home, manifest, self.naming)
            total = self.progress and count_claims(self.reader, 0, self.position.commit)
            held = _read_ahead(all_beliefs(snapshot, **self._chosen()))
            filler.write(plain_graph(_Counter(self.progress, total).of(held), self._schemas()))
        except (Conflict, LimitExceeded):
            self.home.drop(manifest)
            raise
        return self._sealed(filler, manifest, [Seal(random_hex(12), self.position)])

    def _move(self, manifest: Manifest) -> Manifest:
        head, trail = self._head(), (*manifest.trail, self.position)
        # A move that was cut short may have left any of its pairs half done, so all are redone.
        pairs = chain.from_iterable(self._touched(head, *ends) for ends in pairwise(trail))
        some = list(islice(pairs, PAIRS))
        filler = Filler(self.home, manifest, self.naming)
        if not some and manifest.seals:
            # Questions that are running on the view stay valid.
            kept = manifest.seals[1 - _SEALS :]
            return self._sealed(filler, manifest, [*kept, Seal(kept[-1].stamp, self.position)])
        filler.note(seals=[], trail=[position.text for position in trail])
        snapshot, schemas = self._at(head, self.position), self._schemas()
        counter = _Counter(self.progress, None)
        while some:
            topics = sorted({(subject, each) for subject, one in some for each in self._akin(one)})
            names: dict[str, set[str]] = {}
            for subject, predicate in topics:
                named = names.setdefault(subject, set())
                named.update(layout.plain_name(kind, predicate) for kind in self.lens.kinds)
                if predicate == IS_A:
                    named.add(IS_A)
            filler.clear(names)
            held = beliefs_of(snapshot, topics, **self._chosen())
            filler.write(plain_graph(counter.of(held), schemas))
            some = list(islice(pairs, PAIRS))
        return self._sealed(filler, manifest, [Seal(random_hex(12), self.position)])

    def _sealed(self, filler: Filler, manifest: Manifest, seals: list[Seal]) -> Manifest:
        filler.note(seals=[seal.text for seal in seals], trail=[self.position.text])
        return replace(manifest, seals=tuple(seals), trail=(self.position,), idle=0)

    def _touched(self, head: Reader, one: Position, other: Position) -> Iterator[Pair]:
        """Every subject and predicate that may differ between two positions."""
        kinds, reader = self.lens.kinds, head.back_to(other.commit)
        yield from touched(self._at(head, one), self._at(head, other), kind=kinds)
        if one.since != other.since:
            after, through = sorted((one.since, other.since))
            dated = reader.select("views/changing", after=after, through=through, kinds=[*kinds])
            yield from _pairs(reader, dated)
        if one.without != other.without:
            yield from _pairs(reader, self._hidden_by_one(reader, one.without, other.without))

    def _hidden_by_one(
        self, reader: Reader, one: Without | None, other: Without | None
    ) -> Iterator[Claim]:
        """The claims that only one of two lenses leaves out."""
        for source in {without[0] for without in (one, other) if without}:
            commits = {
                commit
                for row in reader.rows("views/commits_by", source=source)
                if visible(one, source, row["extractor"])
                != visible(other, source, row["extractor"])
                for commit in row["commits"]
            }
            stretches = [[place(first), place(last + 1) - 1] for first, last in ranges(commits)]
            yield from reader.within(
                stretches, source=source, kinds=list(self.lens.kinds), statuses=["active"]
            )

    def _akin(self, predicate: str) -> set[str]:
        """A predicate, and those that share a name with it: a fact's "atom.x" and an atom's "x"."""
        if "fact" not in self.lens.kinds:
            return {predicate}
        prefixes = [f"{kind}." for kind in self.lens.kinds if kind != "fact"]
        bare = predicate
        while prefix := next((each for each in prefixes if bare.startswith(each)), None):
            bare = bare.removeprefix(prefix)
        return {predicate, bare, *(prefix + bare for prefix in prefixes)}

    def _chosen(self) -> dict[str, Any]:
        """The arguments that ask for the lens's beliefs."""
        lens = self.lens
        keep = partial(visible, lens.without) if lens.without else None
        return {"kind": lens.kinds, "valid_at": lens.moment, "keep": keep}

    def _head(self) -> Reader:
        head = Reader.at_head(self.reader.database, self.reader.graph)
        if head.commit < self.position.commit:
            raise Conflict(f"Graph {head.graph} was dropped after this snapshot was taken.")
        return head

    def _at(self, head: Reader, position: Position) -> Snapshot:
        return Snapshot(head.back_to(position.commit))

    def _schemas(self) -> dict[str, Schema]:
        rules = (stored(row["definition"]) for row in self.reader.rows("ledger/read/schemas"))
        return {each.version: each.schema for each in rules}


def _pairs(reader: Reader, claims: Iterator[Claim]) -> Iterator[Pair]:
    """The canonical subject and the predicate of each claim."""
    gatherer = Gatherer(reader)
    while page := list(islice(claims, PAGE)):
        names = gatherer.meanings(claim.subject for claim in page)
        for claim in page:
            yield names.canonical(claim.subject, claim.provenance.source), claim.predicate


def _read_ahead(held: Iterator[Belief]) -> Iterator[Belief]:
    """The same beliefs. A thread forms the next ones while these are being written."""

    def read() -> list[Belief]:
        return list(islice(held, _AHEAD))

    with ThreadPoolExecutor(1) as reading:
        coming = reading.submit(read)
        while some := coming.result():
            coming = reading.submit(read)
            yield from some


class _Counter:
    """Counts the claims behind the beliefs that pass through it, for a progress bar."""

    def __init__(self, progress: Progress | None, total: int | None) -> None:
        self._progress, self._total, self._done = progress, total, 0

    def of(self, held: Iterable[Belief]) -> Iterator[Belief]:
        for number, belief in enumerate(held):
            if self._progress and number % _REPORT_EVERY == 0:
                self._progress(self._done, self._total)
            self._done += len(belief.claims)
            yield belief
