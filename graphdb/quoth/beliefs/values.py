"""What the graph holds to be true, and the decisions that shape it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from quoth.model.base import Frozen
from quoth.model.statement import Kind

DecidedBy = Literal["verdict", "correction", "preference", "support", "confidence", "recency"]

PreferBy = Literal["source", "extractor"]


class Rival(Frozen):
    """Another object that active claims give for the same time, and that lost."""

    object: Any = None
    claims: tuple[str, ...]
    support: int
    valid_from: datetime | None = None
    valid_to: datetime | None = None


class Belief(Frozen):
    """One saying that the graph holds, under canonical names, from `valid_from` until `valid_to`.

    `claims` are the ids of the claims that say it, best first. The best one gives the `fields` and
    the `schema_version`. `support` counts their different pairs of source name and extractor.
    `entity` says that the object is an entity's name, and `single` that the predicate holds one
    value at a time. Where there are `rivals`, `decided_by` says what beat the strongest of them,
    and `decision` is the id of that verdict, correction or preference. The belief is `disputed` if
    no person or preference decided. If its period is shorter than its claims say, `bounded_by`
    holds the claims that cut it. That is left out of JSON.
    """

    subject: str
    predicate: str
    object: Any = None
    entity: bool
    kind: Kind
    fields: dict[str, Any]
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    claims: tuple[str, ...]
    support: int
    disputed: bool = False
    rivals: tuple[Rival, ...] = ()
    decided_by: DecidedBy | None = None
    decision: str | None = None
    single: bool
    schema_version: str
    bounded_by: tuple[str, ...] = Field(default=(), exclude=True)


class Assessment(Frozen):
    """Whether a claim is believed, with the `reason` as a word and as a sentence.

    `beliefs` are those that it supports or, if it is outranked, those that beat it. `verdict` is
    the id of the review that reaches it, which may have been given on another claim. A claim is
    `withdrawn` with its source, and `unfounded` if it derives from what is not believed.
    """

    claim: str
    believed: bool
    reason: Literal[
        "believed", "outranked", "judged_wrong", "withdrawn", "unfounded", "ended", "system"
    ]
    explanation: str
    beliefs: tuple[Belief, ...] = ()
    verdict: str | None = None


class Misfit(Frozen):
    """A belief one `end` of which has none of the `expected` types, but those in `found`."""

    belief: Belief
    end: Literal["subject", "object"]
    expected: tuple[str, ...]
    found: tuple[str, ...]


class Decision(Frozen):
    """Who decided something, when and why. `id` is that of the system claim that records it."""

    id: str
    agent: str | None = None
    reason: str | None = None
    run: str
    commit: int
    recorded_at: datetime


class Alias(Decision):
    """`name` means `canonical`: everywhere, or only in the claims of one `source`."""

    name: str
    canonical: str
    source: str | None = None


class Distinction(Decision):
    """Two names mean different things, so they are not suggested as aliases."""

    names: tuple[str, str]


class Preference(Decision):
    """Sources or extractors, most trusted first, for one predicate or, with none, for all."""

    by: PreferBy
    order: tuple[str, ...]
    predicate: str | None = None


class Suggestion(Frozen):
    """Two names that may mean one thing. The second is the one to keep as the canonical name.

    `score` runs from 0 to 1. It ranks suggestions, and is not a probability.
    """

    names: tuple[str, str]
    score: float
    evidence: tuple[str, ...]
