"""Sets what two runs, or two sources, say side by side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from quoth.format.encoding import canonical, digest, shown
from quoth.format.record import ranges
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader, Snapshot, chosen_kinds, reader_of
from quoth.model.claim import Claim
from quoth.model.errors import NotFound
from quoth.model.statement import Kinds
from quoth.trace import steps
from quoth.trace.results import Difference

_Outcome = Literal["same", "changed", "only_left", "only_right"]
_Pair = tuple[_Outcome, str | None, str | None]
_CONTENT = {"subject", "predicate", "object", "fields", "valid_from", "valid_to"}


class _Said(NamedTuple):
    """All that is kept of a claim while comparing: its id, and a digest of its object."""

    id: str
    object: str


_Side = dict[str, dict[str, _Said]]
"""By the digest of a topic, then of the whole content."""


@forwarded
def compare_runs(
    snapshot: Snapshot,
    left: str,
    right: str,
    *,
    kind: Kinds = None,
    same: bool = False,
) -> Iterator[Difference]:
    """Where two runs, each with its descendants, disagree. With `same`, where they agree too.

    A run says what it attested or found unchanged, unless it ended that itself. What others have
    done to those claims since makes no difference. Claims are compared by kind, subject, predicate,
    object, fields and valid period; not by receipt, quote or rule.
    """
    reader, kinds = reader_of(snapshot), chosen_kinds(kind)
    return _compare(reader, _said_by(reader, left, kinds), _said_by(reader, right, kinds), same)


@forwarded
def compare_sources(
    snapshot: Snapshot,
    left: str,
    right: str,
    *,
    kind: Kinds = None,
    same: bool = False,
) -> Iterator[Difference]:
    """Where the active claims of two sources disagree, compared as in `compare_runs`."""
    reader = reader_of(snapshot)
    for name in (left, right):
        if not reader.rows("trace/source_named", name=name):
            raise NotFound(
                f"There is no source {shown(name)} in graph {reader.graph} as of commit "
                f"{reader.commit}. Give its name as `quoth claims` shows it."
            )
    sides = (snapshot.claims(source=name, kind=kind) for name in (left, right))
    return _compare(reader, next(sides), next(sides), same)


def _said_by(reader: Reader, run: str, kinds: list[str]) -> Iterator[Claim]:
    (found,) = reader.rows("trace/said", runs=steps.family(reader, run))
    places = set(found["attested"])
    for note in reader.fetch(found["confirmations"]):
        for first, last in note.fields["places"]:
            places.update(range(first, last + 1))
    return reader.within(ranges(places.difference(found["ended"])), kinds=kinds)


def _compare(
    reader: Reader, left: Iterable[Claim], right: Iterable[Claim], same: bool
) -> Iterator[Difference]:
    ours, theirs = _side(left), _side(right)
    pairs = (
        pair
        for topic in {**ours, **theirs}
        for pair in _pairs(ours.get(topic, {}), theirs.get(topic, {}))
        if same or pair[0] != "same"
    )
    while page := list(islice(pairs, PAGE)):
        wanted = {id for _, *ids in page for id in ids if id}
        claims: dict[str | None, Claim] = {claim.id: claim for claim in reader.fetch(wanted)}
        for outcome, one, other in page:
            yield Difference(outcome=outcome, left=claims.get(one), right=claims.get(other))


def _side(claims: Iterable[Claim]) -> _Side:
    side: _Side = defaultdict(dict)
    for claim in claims:
        content = claim.model_dump(mode="json", include=_CONTENT)
        # An erased claim has no content to compare, so it is paired only with itself, by id.
        topic = [claim.id] if claim.erased else [claim.kind, claim.subject, claim.predicate]
        side[_digest(topic)].setdefault(
            _digest(content), _Said(claim.id, _digest(content["object"]))
        )
    return side


def _digest(value: object) -> str:
    return digest(canonical(value))[:32]


def _pairs(left: dict[str, _Said], right: dict[str, _Said]) -> Iterator[_Pair]:
    """Pair equal claims, then those with one object, then the last two if one remains on each."""
    rivals: dict[str, list[str]] = defaultdict(list)
    for content, said in reversed(right.items()):
        if content not in left:
            rivals[said.object].append(said.id)
    alone = []
    for content, said in left.items():
        if content in right:
            yield "same", said.id, right[content].id
        elif rivals.get(said.object):
            yield "changed", said.id, rivals[said.object].pop()
        else:
            alone.append(said.id)
    others = [id for ids in rivals.values() for id in ids][::-1]
    if len(alone) == len(others) == 1:
        yield "changed", alone[0], others[0]
    else:
        yield from (("only_left", id, None) for id in alone)
        yield from (("only_right", None, id) for id in others)
