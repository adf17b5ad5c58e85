"""The log: what each commit did."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from quoth.format.built_in import BELIEF_RULES
from quoth.format.nodes import moment
from quoth.format.record import place
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.limits import countable
from quoth.model.schema import BUILT_IN, SCRATCH_SCHEMA

_COMMITS_A_PAGE = 100


class Commit(Frozen):
    """One commit. A `backdated` one has a `recorded_at` before the real time, `written_at`.

    `created` counts new claims that replaced none, `superseded` and `retracted` the claims that it
    ended, `system` its system claims, and `erased` the payloads that it removed. `schemas` are the
    versions that it defined.
    """

    commit: int
    id: str
    hash: str
    recorded_at: datetime
    written_at: datetime
    backdated: bool
    runs: tuple[str, ...]
    agents: tuple[str, ...]
    sources: tuple[str, ...]
    reasons: tuple[str, ...]
    schemas: tuple[str, ...]
    created: int
    superseded: int
    retracted: int
    system: int
    erased: int


@forwarded
def log(
    snapshot: Snapshot, *, before: int | None = None, limit: int | None = None
) -> Iterator[Commit]:
    """The commits, newest first. To page, give the last number seen as `before`."""
    countable(before=before, limit=limit)
    newest = snapshot.commit if before is None else min(snapshot.commit, before - 1)
    return _commits(reader_of(snapshot), range(newest, 0, -1)[:limit])


def _commits(reader: Reader, numbers: range) -> Iterator[Commit]:
    for start in range(0, len(numbers), _COMMITS_A_PAGE):
        page = numbers[start : start + _COMMITS_A_PAGE]
        stretches = [[number, place(number), place(number + 1) - 1] for number in page]
        yield from map(_commit, reader.rows("query/log_commits", stretches=stretches))


def _commit(row: dict[str, Any]) -> Commit:
    # The mark of the rules joins another's commit, and does not make quoth one of its agents.
    receipts = [each for each in row["receipts"] if each["schema_version"] != BELIEF_RULES]
    users = [receipt for receipt in receipts if _is_users(receipt["schema_version"])]
    recorded_at, written_at = moment(row["recorded_at"]), moment(row["written_at"])
    return Commit(
        commit=row["commit"],
        id=row["id"],
        hash=row["hash"],
        recorded_at=recorded_at,
        written_at=written_at,
        backdated=recorded_at < written_at,
        runs=_distinct(receipts, "run"),
        agents=_distinct(receipts, "agent"),
        sources=_distinct(users, "source"),
        reasons=_distinct(receipts, "reason"),
        schemas=tuple(version for version in row["schemas"] if not version.startswith(BUILT_IN)),
        erased=row["erased"],
        **row["counts"],
    )


def _is_users(version: str) -> bool:
    return version == SCRATCH_SCHEMA or not version.startswith(BUILT_IN)


def _distinct(receipts: list[dict[str, Any]], name: str) -> tuple[str, ...]:
    return tuple(sorted({receipt[name] for receipt in receipts if receipt[name]}))
