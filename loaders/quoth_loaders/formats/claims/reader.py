"""The rows of a claim list as statements with their receipts."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from quoth.model.errors import InvalidInput, MissingExtra, MissingReceipt
from quoth.model.load import Item, Row
from quoth.model.provenance import Provenance
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement
from quoth_loaders.cells import Cells, Convert, as_json, as_name
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.claims.history import ids, name_of, status_of
from quoth_loaders.formats.claims.parts import RECEIPT, Entries
from quoth_loaders.formats.claims.survey import Survey, text
from quoth_loaders.options import Options
from quoth_loaders.records import SUFFIXES
from quoth_loaders.records.base import Bad, find, rejected, shown

_HINT = re.compile(r'subject|"triples"', re.IGNORECASE)
_RARE = frozenset(
    ("kind", "key", "valid_from", "valid_to", "quote", "span", "rule", "derived_from")
)
_HISTORY = frozenset(("id", "status", "supersedes", "superseded_by"))
_FLAGS = {"source": "--source", "run": "--run", "schema_version": "--schema"}
_SAMPLE = 20


class Claims(Format):
    """The file is read twice: first for what the load must know beforehand, then for its rows."""

    suffixes = SUFFIXES

    def __init__(self, file: File, options: Options, defined: Mapping[str, Schema]) -> None:
        super().__init__(file, options, defined)
        if options.entities:
            raise InvalidInput("--entity is for tables. Give --key too, or drop it.")
        self._entries = Entries(file, options)
        self._text = self._entries.records.text
        self._cells = Cells(options, self._entries.records)
        self._declared = lru_cache(maxsize=10_000)(self._declaration)
        self._field = lru_cache(maxsize=10_000)(self._field_declaration)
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
    def _survey(self) -> Survey:
        survey = Survey(self._entries, self.options, self.defined)
        if not {"subject", "predicate"} <= survey.named:
            for _, values, _ in islice(self._entries.records, _SAMPLE):
                if not isinstance(values, Bad | list):
                    raise self._entries.wanted.refusal(self.file, list(values))
        if survey.named and self._entries.unmet:
            columns = " or ".join(map(shown, self._entries.unmet.values()))
            raise InvalidInput(f"{self.file.name} has no column {columns}. Check --column.")
        return survey

    def schemas(self) -> tuple[Schema, ...]:
        return tuple(self._survey.schemas.values())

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
        history = self._survey.history
        for where, parts, fields, problem in self._entries:
            try:
                if problem:
                    raise InvalidInput(problem)
                yield self._row(where, parts, fields)
            except InvalidInput as error:
                about = text(parts.get("subject")), text(parts.get("predicate"))
                yield rejected(where, error, *about)
        self.remarks.update(self._entries.remarks)
        if history.unchecked:
            self.remarks['"supersedes" links have no status, and were read as "replaces"'] = (
                history.unchecked
            )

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
        if fields and (self._text or str in map(type, fields.values())):
            fields = dict(self._typed(version, predicate, *field) for field in fields.items())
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
        name = (self._text and find(column, known)) or column
        schema = known.get(name, known.get(ANY, {}))
        if name == "confidence" and not schema:
            return name, self._confidence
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
