"""What a claim list in CSV or Excel shares with a table: typed columns, and short rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from quoth.model.claim import Claim
from quoth_loaders.cell_values import candidate
from quoth_loaders.column_types import FORCED, ColumnType, TypeFinder
from quoth_loaders.formats.claims.parts import Entries
from quoth_loaders.formats.claims.survey import text
from quoth_loaders.recorded import Recorded
from quoth_loaders.records.names import fold

_AT_ONCE = 1_000


def field_types(entries: Entries, examples: Collection[Claim]) -> dict[str, ColumnType]:
    """The type of each field's column. One that the source's `examples` have keeps its type."""
    records, finders = entries.records, {}
    forced = set(map(fold, records.options.text))
    for _, _, fields, problem in entries:
        for name, cell in () if problem else fields.items():
            if name not in finders:
                stored = [v for c in examples for f, v in c.fields.items() if fold(f) == fold(name)]
                before = ColumnType(style=FORCED) if fold(name) in forced else _type_of(stored)
                finders[name] = TypeFinder(records, before, is_key=False)
            if not finders[name].done:
                finders[name].see(cell)
    return {name: finder.decide().type for name, finder in finders.items()}


def _type_of(stored: list[Any]) -> ColumnType | None:
    for value in stored:
        if isinstance(value, bool):
            return ColumnType("boolean")
        if isinstance(value, int | float):
            return ColumnType("number", padded=True)
        if isinstance(value, str) and value in (found := candidate(value)).values.values():
            return ColumnType(found.kind)
    return ColumnType() if stored else None


def cut_short(entries: Entries, recorded: Recorded, source: str, *, retracts: bool) -> set[str]:
    """Where the rows are that would end a claim, by stopping before its object or its fields."""
    found = set()
    rows = (row for row in entries if entries.is_short)
    while page := list(islice(rows, _AT_ONCE)):
        stored = defaultdict(list)
        for claim in _facts([parts for _, parts, _, _ in page], recorded, source):
            stored[claim.subject, claim.predicate].append(claim)
        for where, parts, fields, _ in page:
            claims = stored[text(parts.get("subject")) or "", text(parts.get("predicate")) or ""]
            same = [claim for claim in claims if text(claim.object) == text(parts.get("object"))]
            meets = same or (claims and retracts and "object" not in parts)
            if meets and not any(_says_no_more(claim, parts, fields) for claim in same):
                found.add(where)
    return found


def _facts(rows: Iterable[dict[str, Any]], recorded: Recorded, source: str) -> Iterator[Claim]:
    subjects = defaultdict(set)
    for parts in rows:
        subjects[text(parts.get("source")) or source].add(text(parts.get("subject")) or "")
    for name, some in subjects.items():
        yield from recorded.facts(name, some)


def _says_no_more(claim: Claim, parts: dict[str, Any], fields: dict[str, Any]) -> bool:
    lacks = (getattr(claim, p) for p in ("quote", "valid_from", "valid_to") if p not in parts)
    return set(map(fold, claim.fields)) <= set(map(fold, fields)) and not any(lacks)
