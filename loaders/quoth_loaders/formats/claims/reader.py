"""The rows of a claim list as statements with their receipts."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

from quoth.model.errors import InvalidInput, MissingExtra, MissingReceipt
from quoth.model.load import Item, Row
from quoth.model.provenance import Provenance
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import IS_A, Statement
from quoth_loaders.cell_values import is_placeholder
from quoth_loaders.cells import Cells, Convert, as_json, as_name
from quoth_loaders.column_types import ColumnType
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.claims.columns import cut_short, field_types
from quoth_loaders.formats.claims.history import ids, name_of, status_of
from quoth_loaders.formats.claims.parts import RECEIPT, Entries
from quoth_loaders.formats.claims.survey import ClaimsSurvey, lists_names, text
from quoth_loaders.formats.claims.types import Types
from quoth_loaders.inferred import TYPES
from quoth_loaders.messages import listed, rejected, shown
from quoth_loaders.options import Options
from quoth_loaders.recorded import ALL, ColumnNames
from quoth_loaders.records import SUFFIXES
from quoth_loaders.records.names import respelled
from quoth_loaders.resemblance import explained

_HINT = re.compile(r'subj|"triple|head|target', re.IGNORECASE)
_RARE = frozenset(
    ("kind", "key", "valid_from", "valid_to", "quote", "span", "rule", "derived_from")
)
_HISTORY = frozenset(("id", "status", "supersedes", "superseded_by"))
_FLAGS = {"source": "--source", "run": "--run", "schema_version": "--schema"}
_SAMPLE = 20
_EMPTY = object()
_CUT_SHORT = (
    "The row ends before a cell that its claim has. Was the file cut short? To empty its last "
    "cells, end the row with their delimiters."
)


class Claims(Format):
    """The file is read twice: first for what the load must know beforehand, then for its rows."""

    suffixes = SUFFIXES

    def __init__(self, file: File, options: Options, defined: Mapping[str, Schema]) -> None:
        super().__init__(file, options, defined)
        with explained(file):
            self._entries = Entries(file, options)
        self.records = self._entries.records
        self._types = Types(self._entries.columns, self._entries.records.sample, options.columns)
        self.spellings.single_precision = self._entries.records.single_precision
        self._text = self._entries.records.text
        self._cells = Cells.of(options, self._entries.records)
        self._declared = lru_cache(maxsize=10_000)(self._declaration)
        self._field = lru_cache(maxsize=10_000)(self._field_declaration)
        self._found: dict[str, ColumnType] = {}
        self._last: tuple[list[Any], Provenance | None] | None = None

    @classmethod
    def recognises(cls, file: File) -> bool:
        if file.suffix not in SUFFIXES or (file.head and not _HINT.search(file.head)):
            return False
        try:
            entries = islice(Entries(file, Options(encoding=file.encoding)), _SAMPLE)
            return any("subject" in parts and "predicate" in parts for _, parts, _, _ in entries)
        except (InvalidInput, MissingExtra):
            return False

    @cached_property
    def _survey(self) -> ClaimsSurvey:
        survey = ClaimsSurvey(self._entries, self.options, self.defined, self._linking)
        ends = self._entries.ends
        if ends and ends.are_ids_in(self.recorded, self.options.source or self.file.name):
            self._entries.ends = None
            survey = ClaimsSurvey(self._entries, self.options, self.defined, self._linking)
        sample = self._entries.records.sample
        if sample and "1" not in sample and not {"subject", "predicate"} <= survey.named:
            with explained(self.file):
                raise self._entries.wanted.refusal(self.file, sample)
        if survey.named and self._entries.unmet:
            columns = " or ".join(map(shown, self._entries.unmet.values()))
            raise InvalidInput(f"{self.file.name} has no column {columns}. Check --column.")
        return survey

    def _source(self, first: str | None) -> str:
        return first or self.options.source or self.file.name

    def _linking(self, first_source: str | None) -> dict[str, bool]:
        linking = {}
        for claim in self.recorded.examples([self._source(first_source)], limit=ALL):
            schema = self.defined.get(claim.provenance.schema_version)
            if declared := schema and schema.predicate(claim.predicate):
                linking[claim.predicate] = declared.object == "entity"
        return linking

    def _field_types(self) -> dict[str, ColumnType]:
        """An id means one content for ever, so other rows may not decide the types in its row."""
        if not self._text or "id" in self._survey.named:
            return {}
        source = self._source(self._survey.first_source)
        return field_types(self._entries, self.recorded.examples([source], fields=True, limit=ALL))

    def schemas(self) -> tuple[Schema, ...]:
        return (*self._survey.schemas.values(), *[TYPES] * self._types.given)

    def provenance(self, default: Provenance) -> Provenance:
        survey, options = self._survey, self.options
        cited = survey.receipts or survey.sources
        return default.model_copy(
            update={
                # --source names the document that the claims came from, which this file is not.
                "source": options.source or (None if cited else default.source),
                "run": options.run if survey.receipts else default.run,
                "schema_version": survey.version,
            }
        )

    def items(self) -> Iterator[Item]:
        history, short = self._survey.history, set()
        if self._survey.has_short_rows:
            source = self._source(None)
            short = cut_short(self._entries, self.recorded, source, retracts=self.retracts)
        # Finding the types takes a reading, which must not begin in the middle of this one.
        self._found = self._field_types() if self._survey.has_fields else {}
        for where, parts, fields, problem in self._entries:
            try:
                if where in short:
                    raise InvalidInput(_CUT_SHORT)
                if problem:
                    raise InvalidInput(problem)
                rows = self._rows(where, parts, fields)
            except InvalidInput as error:
                about = text(parts.get("subject")), text(parts.get("predicate"))
                yield rejected(where, error, *about)
            else:
                yield from rows
        self.remarks.update(+self._entries.remarks)
        self._report_inferences()
        if history.unchecked:
            self.remarks['"supersedes" links have no status, and were read as "replaces"'] = (
                history.unchecked
            )

    def _report_inferences(self) -> None:
        survey = self._survey
        for found, remark in (
            (survey.valued, "predicates were taken to hold values, so they link nothing"),
            (survey.odd, "predicates link entities, though some object is not text"),
        ):
            if places := [f"{shown(name)} at {where}" for name, where in found.items()]:
                first = ", ".join(places[:5] + ["..."] * (len(places) > 5))
                self.remarks[f"{remark} ({first})"] = len(places)
        if kept := sorted(self._names.kept):
            self.remarks[f"fields keep the spelling that they had before ({listed(kept)})"] = len(
                kept
            )
        if self._entries.ends is None:
            self.warnings.append(
                "The graph already has this file's edges by their nodes' ids, so the ids were "
                "kept. To link the nodes' names, load the file into a new graph."
            )
        if survey.keeps_lists:
            self.warnings.append(
                "The graph already has lists like this file's as values, so they were kept whole. "
                "To link each name in them, load the file into a new graph."
            )
        if survey.has_rows and not survey.has_objects:
            self.warnings.append(
                "No row has an object, so nothing is linked. "
                "If a column holds the objects, name it with --column object=NAME."
            )

    @cached_property
    def _names(self) -> ColumnNames:
        return self.recorded.names(self._source(self._survey.first_source), fields=True)

    def _rows(self, where: str, parts: dict[str, Any], fields: dict[str, Any]) -> list[Row]:
        """A row's claim, or one for each name in its list, and the types of its entities."""
        if not (self._types.given or isinstance(parts.get("object"), list)):
            return [self._row(where, parts, fields)]
        receipt = self._receipt(parts)
        version = (receipt and receipt.schema_version) or self._survey.version
        declared = self._declared(version, _required(parts, "predicate"))[0]
        links = declared is not None and declared.object == "entity"
        each = [parts]
        if links and lists_names(parts):
            members = [(member or "").strip() for member in parts["object"]]
            if blank := members.count(""):
                self.remarks["members of lists are null or blank, and were left out"] += blank
            names = dict.fromkeys(filter(None, members))
            if not names:
                self.remarks["rows have an empty list of objects, so they make no claim"] += 1
            id = name_of(parts, fields)
            each = [parts | {"object": name, "id": id and f"{id}/{name}"} for name in names]
        rows = [self._row(where, one, fields) for one in each]
        schema = self.defined.get(version or "")
        own = bool(schema and IS_A in schema.predicates)
        history = self._survey.history
        current = [row for row in rows if not history.has_ended(row.statement.name)]
        return rows + [typed for row in current for typed in self._types.of(row, links, own)]

    def _row(self, where: str, parts: dict[str, Any], fields: dict[str, Any]) -> Row:
        subject, predicate = _required(parts, "subject"), _required(parts, "predicate")
        provenance = self._receipt(parts)
        version = (provenance and provenance.schema_version) or self._survey.version
        more = {} if _RARE.isdisjoint(parts) else self._rare(parts)
        supersedes: tuple[str, ...] = ()
        retracted = False
        if not _HISTORY.isdisjoint(parts):
            history = self._survey.history
            retracted = status_of(parts) == "retracted"
            for part in ("supersedes", "superseded_by"):
                if part in parts:
                    ids(parts[part], part)
            if name := name_of(parts, fields):
                if name in history.problems:
                    raise InvalidInput(history.problems[name])
                more["name"], supersedes = name, history.predecessors.get(name, ())
        value = parts.get("object")
        if value is not None and (convert := self._declared(version, predicate)[1]):
            value = _converted("object", convert, value)
        if fields:
            fields = dict(self._typed(version, predicate, *field) for field in fields.items())
            if self._text and fields.get("confidence") in ("NaN", "nan"):
                del fields["confidence"]
            if self._found:
                fields = {name: value for name, value in fields.items() if value is not _EMPTY}
        statement = Statement(
            subject=subject, predicate=predicate, object=value, fields=fields, **more
        )
        return Row(statement, provenance, where, supersedes, retracted)

    def _receipt(self, parts: dict[str, Any]) -> Provenance | None:
        stated = list(map(parts.get, RECEIPT))
        if self._last and self._last[0] == stated:
            return self._last[1]
        given = {}
        for part, value in zip(RECEIPT, stated, strict=True):
            value = value.strip() if isinstance(value, str) else as_name(value)
            if value is not None and value != "":
                given[part] = value
        survey = self._survey
        needed = _FLAGS if survey.receipts else ["source"] if survey.sources else []
        for part in needed:
            if part not in given and not getattr(self.options, part):
                raise MissingReceipt(
                    f"The receipt has no {part.replace('_', ' ')}. Add it to the row, "
                    f"or give {_FLAGS[part]} for the rows that lack one."
                )
        self._last = stated, Provenance(**given) if given else None
        return self._last[1]

    def _rare(self, parts: dict[str, Any]) -> dict[str, Any]:
        more = {p: parts[p] for p in _RARE.intersection(parts) if parts[p] not in (None, "")}
        for part, value in sorted(more.items()):
            if part in ("valid_from", "valid_to"):
                try:
                    more[part] = self._cells.moment(str(as_name(value)), end=part == "valid_to")
                except InvalidInput as error:
                    raise InvalidInput(f"{part}: {error}") from None
            elif part == "derived_from":
                more[part] = ids(value, part)
            elif part == "span" and isinstance(value, str):
                more[part] = _converted(part, as_json, value)
            else:
                more[part] = as_name(value)
        return more

    def _declaration(
        self, version: str | None, predicate: str
    ) -> tuple[Predicate | None, Convert | None]:
        """What the schema says of a predicate, and what turns a cell into its object."""
        schema = self.defined.get(version or "") or self._survey.schemas.get(version or "")
        declared = schema.predicate(predicate) if schema else None
        if declared and declared.object == "entity":
            return declared, _entity
        return declared, self._cells.converter(declared.object) if declared else None

    def _field_declaration(
        self, version: str | None, predicate: str, column: str
    ) -> tuple[str, Convert | None]:
        declared = self._declared(version, predicate)[0]
        known = declared.fields if declared else {}
        twins = self._entries.records.twins
        name = respelled(column, known, twins) if self._text else column
        # A name that the schema or a flag gives is meant as it is spelled.
        settled = name in known and version in self.defined
        if not (
            settled or name in self.options.columns or f"fields.{name}" in self.options.columns
        ):
            name = self._names.spell(name, twins)
        schema = known.get(name, known.get(ANY, {}))
        if name == "confidence" and not schema:
            return name, self._confidence
        if not schema and (found := self._found.get(column)) and found.kind != "text":
            self.types[name] = found.kind
            return name, partial(_as_found, found)
        return name, self._cells.converter(schema)

    def _typed(
        self, version: str | None, predicate: str, column: str, value: Any
    ) -> tuple[str, Any]:
        name, convert = self._field(version, predicate, column)
        return name, _converted(column, convert, value) if convert else value

    def _confidence(self, value: Any) -> Any:
        """The one field that quoth compares, so it is a number unless it is a word like "high"."""
        numeric = isinstance(value, str) and any(map(str.isdigit, value))
        return self._cells.number(value) if numeric else value


def _required(parts: dict[str, Any], part: str) -> str:
    if found := text(parts.get(part)):
        return found
    if isinstance(parts.get(part), str | None):
        raise InvalidInput(f"The claim has no {part}.")
    raise InvalidInput(f"The {part} must be text, not {shown(parts[part])}.")


def _as_found(type: ColumnType, cell: Any) -> Any:
    if not isinstance(cell, str) or (value := type.read(cell)) is None:
        return _EMPTY if isinstance(cell, str) and is_placeholder(cell) else cell
    return value


def _entity(value: Any) -> Any:
    if not isinstance(value, str):
        return as_name(value)
    if not (name := value.strip()):
        raise InvalidInput("it is blank. Name an entity, or use null for a claim with no object.")
    return name


def _converted(column: str, convert: Convert, value: Any) -> Any:
    try:
        return convert(value)
    except InvalidInput as error:
        raise InvalidInput(f"{column}: {error}") from None
