"""Changes as plain data: what planning gives, and what a commit or a draft is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from quoth.format.record import place
from quoth.format.rules import Rules
from quoth.ledger.plan.encoding import Attribution, Encoded
from quoth.ledger.plan.state import StoredClaim
from quoth.model.load import Outcome
from quoth.model.provenance import Source
from quoth.model.run import Run

UNWRITTEN = 1 << 40
"""Changes that are planned but not written count as commits from this number on."""

UNWRITTEN_SOURCE = "unwritten-"
"""What the id of a source's version starts with, until that is written."""

Mode = Literal["update", "default", "event"]


Scope = tuple[str, str | None]
"""A source's name and an extractor: what a complete load is complete for."""


class Topics(NamedTuple):
    """How a system claim takes its slot, and what it is `ABOUT`. See `Note`."""

    mode: Mode
    claims: Sequence[str] = ()
    runs: Sequence[str] = ()
    sources: Sequence[Source] = ()


@dataclass(slots=True)
class PlannedChange:
    """A new claim or, with no `statement`, a retraction. Every claim is given by its whole id.

    `expected` is the `slot_state` that was found, if the slot decided what the change `ends`.
    Only a system claim has `topics`. A load notes which `row` of its spool a change came from, and
    whether it must start a commit that is `apart` from the changes before it. A row that a
    reviewer has `left_out` of a draft is made and at once retracted.
    """

    by: Attribution
    statement: Encoded | None
    ends: Sequence[str] = ()
    by_name: bool = False
    restores: str | None = None
    expected: list[str] | None = None
    topics: Topics | None = None
    row: int = 0
    apart: bool = False
    left_out: bool = False
    cited: str | None = None
    """The id of its source's version, if the graph has that already."""

    @property
    def id(self) -> str:
        """The id of the new claim, or of the one that is retracted."""
        return self.statement.id if self.statement else self.ends[0]

    @property
    def outcome(self) -> Outcome:
        return ("superseded" if self.ends else "created") if self.statement else "retracted"


class WholeReading(NamedTuple):
    """Says that an extractor read all of a source, and compared it with the graph at `commit`."""

    source: str
    extractor: str | None
    commit: int


Step = PlannedChange | Rules | Source | Run | WholeReading
"""A change, or a schema, source version or run that changes need. A run has only id and parent."""


def users_changes(steps: Iterable[Step]) -> Iterable[PlannedChange]:
    """The changes that are neither system claims nor left out."""
    return (it for it in steps if isinstance(it, PlannedChange) and not (it.topics or it.left_out))


def slot_state(claims: Sequence[StoredClaim]) -> list[str]:
    """The ids of a slot's active claims and of its newest. Any write to the slot changes them."""
    if not claims:
        return []
    newest = max(claims, key=lambda claim: claim.place)
    active = sorted(claim.id for claim in claims if claim.status == "active")
    return active if newest.status == "active" else [*active, f"{newest.id} ended"]


def is_written(claim: StoredClaim) -> bool:
    return claim.place < place(UNWRITTEN)
