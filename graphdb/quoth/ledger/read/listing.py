"""Lists claims by filter."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, get_args

from quoth.format.encoding import shown
from quoth.format.nodes import is_plain
from quoth.format.record import Range
from quoth.ledger.read.candidates import candidates
from quoth.ledger.read.reader import Reader
from quoth.model.base import expect
from quoth.model.claim import Claim, Status
from quoth.model.errors import InvalidInput
from quoth.model.limits import not_negative
from quoth.model.statement import Kind
from quoth.model.times import stamp

USER_KINDS = [kind for kind in get_args(Kind) if kind != "system"]


def chosen_kinds(wanted: str | Collection[str] | None) -> list[str]:
    """The kinds meant. System claims are only ever listed by name."""
    return _choices("kind", wanted, get_args(Kind)) or USER_KINDS


def claims(
    reader: Reader, filters: dict[str, Any], after: str | None, limit: int | None
) -> Iterator[Claim]:
    not_negative(limit=limit)
    wanted: dict[str, Any] = dict(filters)
    for name in ("subject", "predicate", "source", "run", "agent", "extractor", "schema_version"):
        expect(wanted.get(name), str | None, f"text for {name}")
    expect(wanted.get("min_confidence"), int | float | None, "a number for min_confidence")
    if wanted.get("object") is not None and not is_plain(wanted["object"]):
        raise InvalidInput("Only a name, text, number or truth value can filter by object.")
    wanted["kinds"] = chosen_kinds(wanted.pop("kind", "fact"))
    wanted["statuses"] = _choices("status", wanted.pop("status", "active"), get_args(Status))
    if wanted.get("source"):
        for row in reader.rows("ledger/read/stored_name", path=wanted["source"]):
            wanted["source"] = row["name"]
    wanted["schema"] = wanted.pop("schema_version", None)
    wanted["valid_at"] = wanted.get("valid_at") and stamp(wanted["valid_at"])
    start = 0 if after is None else reader.place_of(after) + 1
    return _listed(reader, candidates(reader, wanted, start), start, limit, wanted)


def _listed(
    reader: Reader,
    pages: Iterable[list[Range]],
    start: int,
    limit: int | None,
    wanted: dict[str, Any],
) -> Iterator[Claim]:
    for page in pages:
        stretches = [[max(first, start), last] for first, last in page if last >= start]
        for claim in reader.within(stretches, limit=limit, **wanted):
            yield claim
            limit = limit and limit - 1
        if limit == 0:
            return


def _choices(what: str, wanted: str | Collection[str] | None, known: tuple[str, ...]) -> Any:
    if wanted is None:
        return None
    chosen = [wanted] if isinstance(wanted, str) else list(wanted)
    for choice in chosen:
        if choice not in known:
            raise InvalidInput(f"{shown(choice)} is not a {what}. Choose from {', '.join(known)}.")
    return chosen
