"""What the usage functions return."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from quoth.model.base import Frozen

Outcome = Literal["success", "partial", "failure"]


class Entry(Frozen):
    """One version of a claim or source. `title` is what the claim says, or the source's name.

    For a document that has moved, that is its path, and it is stored under its `first_name`.
    """

    type: Literal["claim", "source"]
    id: str
    commit: int
    title: str
    first_name: str | None = Field(default=None, exclude_if=lambda name: name is None)
    status: Literal["active", "superseded", "retracted", "erased"]
    digest: str | None = None
    confidence: float | None = None


class Retrieval(Frozen):
    """One search. `returned` holds the ids of its claims and sources, best first."""

    id: str
    query: str
    engine: str
    work: str | None
    returned: tuple[str, ...]
    recorded_at: datetime
    run: str
    agent: str | None


class Use(Frozen):
    """That one version of an entry informed a piece of work, and how that turned out."""

    id: str
    work: str
    entry: Entry
    documents: tuple[str, ...]
    outcome: Outcome | None
    note: str | None
    recorded_at: datetime
    run: str
    agent: str | None


class Standing(Frozen):
    """What an entry's uses add up to, over all its versions.

    `success_rate` counts a partial outcome as half. It and `learned_confidence` are None until
    there is an outcome.
    """

    uses: int
    works: int
    successes: int
    partials: int
    failures: int
    success_rate: float | None
    learned_confidence: float | None
    verdict: Literal["validated", "misleading"] | None
    load_bearing: bool


class Tally(Frozen):
    """An entry, by its newest version, with its standing.

    In a summary's `most_used`, `own_standing` counts only the versions that say what it says now.
    """

    entry: Entry
    standing: Standing
    own_standing: Standing | None = None


class Lineage(Frozen):
    """What informed a piece of work, or what an entry informed. Lists are newest first.

    `entry` is the newest version, and it and `standing` are None for a piece of work. `retrieved`
    describes what the listed retrievals returned for a piece of work. The totals ignore the limit.
    `own_standing` counts only the versions that say the same as the one asked about, if any do.
    """

    commit: int
    work: str | None = None
    entry: Entry | None = None
    standing: Standing | None = None
    own_standing: Standing | None = None
    uses: tuple[Use, ...]
    total_uses: int
    retrievals: tuple[Retrieval, ...]
    total_retrievals: int
    retrieved: tuple[Entry, ...] = ()


class Funnel(Frozen):
    """Entries that were retrieved, those of them that were used, and those that had a success."""

    retrieved: int
    used: int
    helped: int


class Totals(Frozen):
    """Counts over a whole graph. The last four count entries."""

    retrievals: int
    uses: int
    works: int
    successes: int
    partials: int
    failures: int
    entries_used: int
    load_bearing: int
    validated: int
    misleading: int


class Summary(Frozen):
    """How a graph's knowledge has been used. Each list holds up to the limit that was asked for."""

    commit: int
    totals: Totals
    funnel: Funnel
    most_used: tuple[Tally, ...]
    load_bearing: tuple[Tally, ...]
    validated: tuple[Tally, ...]
    misleading: tuple[Tally, ...]
    never_consulted: tuple[Entry, ...]
