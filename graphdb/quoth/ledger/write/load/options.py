"""How a load is to be done."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.respelling import Respelling
from quoth.ledger.write.load.equivalents import Spellings
from quoth.ledger.write.load.memo import Memo
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema

Progress = Callable[[Literal["checking", "writing"], int, int | None], None]
"""Told the phase, how many items are done, and how many there are if that is known."""


@dataclass(frozen=True)
class Load:
    """`version` is the file being loaded, by which a repeated or resumed load is recognised.

    `own_run` is recorded as a run of the system agent, with the `details`. `schemas` are defined
    by the first commit, and `notes` are written by the last. Completeness covers `kinds` even if no
    row is of them.

    A row that equals a stored claim in one of its other `spellings` is taken as that claim. One
    that is a `respelling` of a stored claim supersedes it, and keeps the decisions about it. The
    claims with `spared` ids are not absent, though no row mentions them. Those with `unbarred` ids
    were ended by a revert that has lapsed, so they suppress no row.

    A load is refused if it would leave a source with under half of its claims, or empty one that
    `is_table`. That rule spares the sources that are `gone` from their folder. `max_retract`
    replaces it by a number of claims, or a share such as "10%".

    With a `memo`, what was loaded before is passed over, and `told` gives what the caller needs in
    order to report the same file again without reading it.
    """

    provenance: Provenance | None = None
    complete: bool = False
    at: datetime | None = None
    dry_run: bool = False
    skip_bad: bool = False
    version: Source | None = None
    own_run: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    schemas: Sequence[Schema] = ()
    kinds: Sequence[str] = ()
    progress: Progress | None = None
    is_table: bool = False
    gone: Collection[str] = ()
    max_retract: int | str | None = None
    memo: Memo | None = None
    told: Callable[[], Mapping[str, Any]] = dict
    notes: Sequence[Operation] = ()
    spared: Collection[str] = ()
    unbarred: Collection[str] = ()
    spellings: Spellings | None = None
    respelling: Respelling | None = None
