"""What beliefs are made from: claims and verdicts, cut down to what the rules look at."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, NamedTuple

from quoth.model.schema import Cardinality
from quoth.model.statement import IS_A, Kind
from quoth.model.times import EARLIEST

ALWAYS = EARLIEST
FOREVER = datetime.max.replace(tzinfo=UTC)


Pair = tuple[str, str]
"""A subject and a predicate."""


class Judgement(NamedTuple):
    """A verdict on a claim. `place` is its place in the order of writing."""

    place: int
    id: str
    verdict: str
    any_source: bool


class Unfounded(NamedTuple):
    """A rule's conclusion about a canonical subject, one of whose inputs is not believed."""

    subject: str
    predicate: str
    kind: str
    rule: str


class CorrectingClaim(NamedTuple):
    """The claim by which a person changed a saying."""

    place: int
    id: str


@dataclass(slots=True, eq=False)
class Evidence:
    """One claim, in its source's own spelling.

    `inputs` is equal for claims that derive from the same claims, and empty if it derives from
    none. `ended` is the commit that ended it. `by_name` says that it superseded its predecessors
    by name, and `ended_by_name` that it was itself ended so. `renamed_from` is the subject and
    predicate of the claim that it `restores`, if those differ, and `former_predicates` is what its
    schema says that its predicate was called. The last three fields come from `trace_lineage`.
    """

    id: str
    place: int
    kind: Kind
    subject: str
    predicate: str
    object: Any
    entity: bool
    fields: dict[str, Any]
    valid_from: datetime | None
    valid_to: datetime | None
    source: str
    digest: str | None
    extractor: str | None
    schema_version: str
    cardinality: Cardinality
    inputs: str = ""
    ended: int | None = None
    ended_by_name: bool = False
    supersedes: Sequence[str] = ()
    by_name: bool = False
    restores: str | None = None
    renamed_from: Pair | None = None
    former_predicates: Sequence[str] = ()
    derived_from: Sequence[str] = ()
    rule: str | None = None
    judgements: Sequence[Judgement] = ()

    recency: int = 0
    """The place by which it ranks: its own or, if it was restored, its original's."""

    stated: int = 0
    """The place at which its source said it. A revert says nothing new."""

    correction: CorrectingClaim | None = None
    """The correction that it is, or that it carries on with the same saying."""

    def __post_init__(self) -> None:
        self.recency = self.stated = self.place

    @property
    def single(self) -> bool:
        """Whether its predicate holds one value at a time."""
        return self.cardinality != "many" and self.predicate != IS_A


def comparable(value: Any) -> Hashable:
    """A JSON value in a form that is equal for equal values: 1 is 1.0, and neither is true."""
    if isinstance(value, bool):
        return (bool, value)
    if isinstance(value, list):
        return (list, *map(comparable, value))
    if isinstance(value, dict):
        return frozenset((name, comparable(item)) for name, item in value.items())
    scalar: Hashable = value
    return scalar


def trace_lineage(claims: Iterable[Evidence]) -> None:
    """Work out what each claim takes over from its earlier versions, which must be among them."""
    known: dict[str, Evidence] = {}
    for claim in sorted(claims, key=attrgetter("place")):
        known[claim.id] = claim
        if claim.restores:
            if original := known.get(claim.restores):
                _take_over(claim, original)
        elif claim.supersedes:
            earlier = [known.get(id) for id in claim.supersedes]
            if all(old and _saying(old) == _saying(claim) for old in earlier):
                carried = (old.correction for old in earlier if old and old.correction)
                claim.correction = max(carried, default=None)
            elif claim.by_name:
                claim.correction = CorrectingClaim(claim.place, claim.id)


def _take_over(claim: Evidence, original: Evidence) -> None:
    claim.recency, claim.correction = original.recency, original.correction
    # A fact that returns in a new version of its source is restored too, but is said anew.
    respelled = original.id in claim.supersedes
    if claim.by_name or respelled or (claim.digest and claim.digest == original.digest):
        claim.stated = original.stated


def _saying(claim: Evidence) -> Hashable:
    return (
        claim.subject,
        claim.predicate,
        comparable(claim.object),
        claim.valid_from,
        claim.valid_to,
    )
