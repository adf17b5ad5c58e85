"""Which column of a claim list holds which part of a claim."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from quoth.model.errors import InvalidInput, LimitExceeded
from quoth_loaders.cells import as_json
from quoth_loaders.files import File
from quoth_loaders.formats.claims.ends import Ends
from quoth_loaders.formats.claims.usual import Usual, unpack_ends, usual
from quoth_loaders.messages import listed, shown
from quoth_loaders.options import Options
from quoth_loaders.records import open_records
from quoth_loaders.records.base import Bad, Records, Short, Unread, Wanted
from quoth_loaders.records.names import find, fold, respelled
from quoth_loaders.records.nodes import NAMED, NODE_LISTS, names_by_id

RECEIPT = {
    "source": ("source_doc", "source"),
    "run": ("extraction_run_id", "run_id", "run"),
    "schema_version": ("schema_version",),
    "agent": ("agent",),
    "extractor": ("extractor",),
    "reason": (),
}
"""The parts of a receipt, and their flat names. Of two in one record, the later is a field."""

_PLAIN = (
    *("object", "fields", "kind", "key", "valid_from", "valid_to", "quote", "span", "rule"),
    *("derived_from", "id", "status", "supersedes", "superseded_by", "provenance"),
)
_NAMES: dict[str, tuple[str, ...]] = {
    "subject": ("subject",),
    "predicate": ("predicate", "relation"),
    **{part: (part,) for part in _PLAIN},
    **{
        part: (*(f"provenance_{n}" for n in (part, *names)), *names)
        for part, names in RECEIPT.items()
    },
}
_NESTED = {name: part for part, names in RECEIPT.items() for name in (part, *names)}
_WHOLE = ("subject", "object", "fields", "provenance", "source", "head", "tail", "target")
_TRIPLE = {"subject": "1", "predicate": "2", "object": "3"}
_FIELD = "fields."
_SHAPES = 1_000

# What `quoth claims --json` adds to a claim. It describes the graph that printed it.
_PRINTED = frozenset(
    ("commit", "recorded_at", "ended_commit", "ended_at", "restores", "retracted_by", "name")
) | {"quote_match", "erased", "page"}
_PRINTED_RECEIPT = ("id", "source_id", "source_digest")

_ADVICE = (
    "For a list of claims, say which column is which, as in --column subject=NAME, or give "
    "--header 0 if it has no header. For a table, give --key COLUMN."
)


class _Plan(NamedTuple):
    parts: list[tuple[str, str]]
    fields: list[tuple[str, str]]
    unused: list[str]


Parted = tuple[str, dict[str, Any], dict[str, Any], str | None]
"""Where a claim is, its parts, its fields, and why it cannot be read, if so."""


class Entries:
    """The claims of a file with their parts named, but not yet checked. Can be read repeatedly."""

    def __init__(self, file: File, options: Options) -> None:
        self._mapped = {
            (fold(name) if fold(name) in _NAMES else name): column
            for name, column in options.columns.items()
        }
        self._ignore = options.ignore
        self.ends: Ends | None = Ends()
        """What gives edges the names of their nodes. With None, they keep the ids."""
        self.records = self._open(file, options)
        self.wanted = self.records.wanted
        ignored = self._ignored(self.records.sample)
        self.columns = usual([c for c in self.records.sample if c not in ignored], self._mapped)
        """The columns that hold the subject, the predicate and the object, as far as is known."""
        self._guessed = {
            part: column
            for part, column in self.columns.items()
            if part not in self._mapped
            and fold(column) not in _NAMES[part]
            # Such a column is a field, or belongs to the record around a positional triple.
            and (part != "predicate" or isinstance(self.wanted, Usual))
        }
        self._mapped |= self._guessed
        if header := self.records.columns:
            mapped = Wanted([[column] for column in self._mapped.values()], "Check --column.")
            if mapped.missing(header):
                raise mapped.refusal(file, header)
        self._from_end = [c for c in self._mapped.values() if c[:1] == "-" and c[1:].isdecimal()]
        self.remarks: Counter[str] = Counter()
        self.is_short = False
        """Whether the row that was given last stops before its header does."""
        self.unmet = dict(self._mapped)
        """The columns that the user named and that no record has had so far."""
        # A record leaves its empty cells out, so only the header shows which alias is in force.
        self._header_plan = self._plan(tuple(header), numbered=False) if header else None

    def _open(self, file: File, options: Options) -> Records:
        """Other tools' names are tried only in a file that lacks quoth's own."""
        needed = [
            [self._mapped[part]] if part in self._mapped else _NAMES[part]
            for part in ("subject", "predicate")
        ]
        own = Wanted(needed, _ADVICE, ("claims", "triples"), _WHOLE, NODE_LISTS)
        records = None
        try:
            records = open_records(file, options, own)
            if "1" in records.sample or not own.missing(records.sample):
                return records
        except LimitExceeded:
            raise
        except InvalidInput:
            pass
        others = open_records(file, options, Usual(own, self._mapped))
        fits = "1" in others.sample or not others.wanted.missing(others.sample)
        return others if fits or records is None else records

    def _ignored(self, columns: Collection[str]) -> set[str | None]:
        return {self.records.column(name, columns) for name in self._ignore}

    @property
    def headed(self) -> set[str]:
        """The parts that have a column in the header."""
        return {part for part, _ in self._header_plan.parts} if self._header_plan else set()

    def __iter__(self) -> Iterator[Parted]:
        self.remarks.clear()
        plans: dict[tuple[Any, ...], _Plan] = {}
        around: dict[str, Any] = {}
        inherited: tuple[dict[str, Any], dict[str, Any]] = ({}, {})
        names: dict[str, str] = {}
        for where, values, outer in self.records:
            self.is_short = isinstance(values, Short)
            if isinstance(values, Bad):
                yield where, {}, {}, values.message
                continue
            numbered = isinstance(values, list)
            record = self._numbered(values) if isinstance(values, list) else values
            plan = self._header_plan or plans.get(shape := (numbered, *record))
            if plan is None:
                if len(plans) > _SHAPES:
                    plans.clear()
                plan = plans[shape] = self._plan(tuple(record), numbered=numbered)
            parts = {part: record[column] for part, column in plan.parts if column in record}
            fields = {field: record[column] for field, column in plan.fields if column in record}
            if plan.unused:
                self.remarks["rows have cells that no --column names, which were left out"] += 1
            try:
                if self.records.text and Unread in map(type, record.values()):
                    _refuse_unread(plan, record)
                if isinstance(parts.get("subject"), dict):
                    unpack_ends(parts, fields)
                if "provenance" in parts or "fields" in parts:
                    self._unpack(parts, fields, printed="recorded_at" in record)
                if outer:
                    if outer is not around:
                        names = self._node_names(outer)
                        inherited, around = self._inherited(outer, bool(names)), outer
                    parts, fields = inherited[0] | parts, inherited[1] | fields
                    if names and self.ends:
                        self.remarks[NAMED] += self.ends.name(parts, names)
            except InvalidInput as error:
                yield where, parts, fields, str(error)
            else:
                if not self._is_blank(record, parts):
                    yield where, parts, fields, None
        if self._guessed:
            columns = listed(list(self._guessed.values()))
            remark = f"columns were read as {', '.join(self._guessed)} ({columns})"
            self.remarks[remark] = len(self._guessed)
        self.remarks.update(self.records.remarks)

    def _is_blank(self, record: dict[str, Any], parts: dict[str, Any]) -> bool:
        """A model that has found nothing may fill in its template with empty texts."""
        if parts.get("subject") or (self.records.nulls and not record):
            return False
        triple = [parts.get(part) for part in _TRIPLE] if "subject" in parts else record.values()
        if blank := all(value in (None, "") for value in triple):
            self.remarks["records are blank, and were passed over"] += 1
        return blank

    def _numbered(self, cells: list[Any]) -> dict[str, Any]:
        """Cells by position. One that is counted from the end is not counted from the start too."""
        record = {str(number): cell for number, cell in enumerate(cells, 1)}
        for column in self._from_end:
            record[column] = record.pop(str(len(cells) + 1 + int(column)), "")
        if self.records.nulls:
            return record
        return {column: cell for column, cell in record.items() if cell != ""}

    def _plan(self, columns: tuple[str, ...], *, numbered: bool) -> _Plan:
        mapped = self._mapped
        if numbered and "subject" not in mapped:
            mapped = {p: c for p, c in _TRIPLE.items() if c not in mapped.values()} | mapped
        plan = _Plan([], [], [])
        ignored = self._ignored(columns)
        free = {column: fold(column) for column in columns if column not in ignored}
        for name, wanted in mapped.items():
            by_number = wanted if wanted in columns else None
            column = by_number if numbered else self.records.column(wanted, columns)
            if column is not None:
                free.pop(column, None)
                self.unmet.pop(name, None)
                target = plan.parts if name in _NAMES else plan.fields
                target.append((name.removeprefix(_FIELD), column))
        if numbered:
            plan.unused.extend(free)
            return plan
        folded, twins = set(free.values()), self.records.twins
        for part, names in _NAMES.items():
            alias = next((name for name in names if name in folded), None)
            if alias and part not in mapped and (column := find(alias, [*twins, *free])) in free:
                plan.parts.append((part, column))
                del free[column]
        printed = _PRINTED if {"fields", "provenance", "recorded_at"} <= set(columns) else ()
        for column in free:
            if column not in printed:
                name = respelled(column, ["confidence"], twins) if self.records.text else column
                plan.fields.append((name.removeprefix(_FIELD), column))
        return plan

    def _node_names(self, outer: dict[str, Any]) -> dict[str, str]:
        keys = [key for key in NODE_LISTS if isinstance(outer.get(key), list)]
        if not (keys and self.ends):
            return {}
        ignored = self._ignored(outer)
        return names_by_id(node for key in keys if key not in ignored for node in outer[key])

    def _inherited(
        self, outer: dict[str, Any], has_nodes: bool
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """What claims take from the record around them: its receipt, and what --column names."""
        parts, fields = {}, {}
        ignored = self._ignored(outer)
        for column, value in outer.items():
            folded = fold(column)
            names = [name for name, wanted in self._mapped.items() if fold(wanted) == folded]
            names = [name for name in names if name not in self._guessed]
            if not names and column not in ignored:
                if folded in _NESTED or folded == "provenance":
                    names = [_NESTED.get(folded, folded)]
                elif not (has_nodes and column in NODE_LISTS):
                    self.remarks[f"records have {shown(column)} beside their claims, left out"] += 1
            for name in names:
                self.unmet.pop(name, None)
                if name in _NAMES:
                    parts[name] = value
                else:
                    fields[name.removeprefix(_FIELD)] = value
        self._unpack(parts, fields, printed=False)
        return parts, fields

    def _unpack(self, parts: dict[str, Any], fields: dict[str, Any], *, printed: bool) -> None:
        """Spread a nested receipt and nested fields. A receipt's other keys are fields too."""
        if "fields" in parts:
            for name, value in self._object(parts, "fields").items():
                _put(fields, name, value)
        for name, value in self._object(parts, "provenance").items():
            if part := _NESTED.get(name) or _NESTED.get(fold(name)):
                if value is not None and parts.setdefault(part, value) is not value:
                    _put(parts, part, value)
            elif not find(name, self._ignore) and not (printed and name in _PRINTED_RECEIPT):
                _put(fields, name, value)

    def _object(self, parts: dict[str, Any], part: str) -> dict[str, Any]:
        value = parts.get(part)
        if isinstance(value, dict):
            return value
        if isinstance(value, str) and value.startswith("{") and not self.records.nulls:
            value = as_json(value)
        if value is not None and not isinstance(value, dict):
            raise InvalidInput(
                f'"{part}" must be a JSON object. To keep it as a field, give '
                f"--column fields.{part}={part}."
            )
        return value or {}


def _refuse_unread(plan: _Plan, record: dict[str, Any]) -> None:
    for _, column in (*plan.parts, *plan.fields):
        if isinstance(cell := record.get(column), Unread):
            raise InvalidInput(f"Column {shown(column)}: {cell.message}")


def _put(into: dict[str, Any], name: str, value: Any) -> None:
    if into.get(name) not in (None, value):
        raise InvalidInput(f"{shown(name)} is given twice: {shown(into[name])} and {shown(value)}.")
    into[name] = value
