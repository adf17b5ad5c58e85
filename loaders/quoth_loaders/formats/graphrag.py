"""The output folder of Microsoft GraphRAG."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, time
from typing import Any, TypeVar

from pydantic import AliasChoices, Field

from quoth.model.base import Text
from quoth.model.errors import InvalidInput
from quoth.model.load import Folder, Item, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement, name_with_digest
from quoth.model.times import parse_time
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.foreign import Shape, present
from quoth_loaders.messages import rejected, shown
from quoth_loaders.options import Options
from quoth_loaders.records.base import Wanted
from quoth_loaders.records.parquet import Parquet

_READ = ("documents", "text_units", "entities", "relationships", "covariates")
_NAMES = {
    "entities": ("title", "name"),
    "relationships": ("source", "target"),
    "covariates": ("subject_id",),
}
"""The columns that name what a row is about. The model sometimes leaves one blank."""

_NUMBER: dict[str, Any] = {"human_readable_id": {}}
_TEXT: dict[str, Any] = {"type": "string"}

SCHEMA = Schema(
    version="graphrag/1",
    description="Microsoft GraphRAG: text units, entities, relationships, and claims by type.",
    predicates={
        "has-text-unit": Predicate(object=_TEXT, fields=_NUMBER),
        "is-a": Predicate(object=_TEXT, fields={"description": _TEXT, **_NUMBER}),
        "related-to": Predicate(
            fields={"description": _TEXT, "weight": {"type": "number"}, **_NUMBER}
        ),
        ANY: Predicate(
            fields=dict.fromkeys(("description", "status", "start_date", "end_date"), _TEXT)
            | _NUMBER
        ),
    },
)


class Numbered(Shape):
    human_readable_id: int | str | None = None


class Document(Numbered):
    id: Text
    title: str | None = None
    text: str | None = Field(None, validation_alias=AliasChoices("text", "raw_content"))


class Unit(Numbered):
    id: Text
    text: str = Field("", validation_alias=AliasChoices("text", "chunk"))
    document_id: str | None = None
    document_ids: tuple[str, ...] = ()


class Summary(Numbered):
    description: str | None = None
    text_unit_ids: tuple[str, ...] = ()


class Entity(Summary):
    title: Text = Field(validation_alias=AliasChoices("title", "name"))
    type: str | None = None


class Relationship(Summary):
    source: Text
    target: Text
    weight: float | None = None


class Covariate(Numbered):
    subject_id: Text
    text_unit_id: Text
    type: str | None = None
    object_id: str | None = None
    description: str | None = None
    status: str | None = None
    start_date: str | None = None
    end_date: str | None = None
    source_text: str | None = None


R = TypeVar("R", bound=Numbered)


class GraphRag(Format):
    """A text unit is a source and an atom. A claim cites one; a summary derives from several."""

    schema = SCHEMA
    kinds = ("fact", "atom", "candidate")
    folders = True

    @classmethod
    def recognises(cls, file: File) -> bool:
        return file.is_folder and {"text_units", "relationships"} <= _tables(file).keys()

    def schemas(self) -> tuple[Schema, ...]:
        # The atoms are under this schema, whichever one the user names for the facts.
        return (SCHEMA,)

    def provenance(self, default: Provenance) -> Provenance:
        update = {
            "source": Folder(name=self._index, digest=self.file.digest, uri=self.file.uri),
            "extractor": default.extractor or "graphrag",
        }
        return super().provenance(default).model_copy(update=update)

    @property
    def _index(self) -> str:
        return self.options.source or self.file.name

    def items(self) -> Iterator[Item]:
        self._tables = _tables(self.file) if self.file.is_folder else {}
        if "text_units" not in self._tables:
            raise InvalidInput(
                f"{self.file.name} is not the output folder of GraphRAG, which holds "
                "text_units.parquet. Give that folder."
            )
        if others := sorted(self._tables.keys() - set(_READ)):
            self.remarks[f"tables were passed over ({', '.join(others)})"] = len(others)
        self._titles: dict[str, str] = {}
        self._taken: set[str] = set()
        self._units: dict[str, tuple[str, Provenance]] = {}
        yield from self._each("documents", Document, self._document)
        yield from self._each("text_units", Unit, self._unit)
        yield from self._each("entities", Entity, self._entity)
        yield from self._each("relationships", Relationship, self._relationship)
        yield from self._each("covariates", Covariate, self._covariate)

    def _each(self, table: str, shape: type[R], item: Callable[[R, str], Item]) -> Iterator[Item]:
        if table in self._tables:
            rows = Parquet(self._tables[table], Options(), Wanted((), ""))
            names = [name for name in _NAMES.get(table, ()) if name in rows.columns]
            names = names[:1] if table == "entities" else names
            for where, values, _ in rows:
                assert isinstance(values, dict)
                if not all(str(values.get(name, "")).strip() for name in names):
                    self.remarks[f"{table} have a blank name, and were passed over"] += 1
                    continue
                try:
                    yield item(shape.model_validate(values), where)
                except InvalidInput as error:
                    yield rejected(where, error)

    def _document(self, document: Document, _: str) -> Source:
        title = " ".join((document.title or "").split())[:200] or document.id[:12]
        if title in self._taken:
            title = f"{title} ({document.id[:12]})"
        if not document.text:
            self.remarks["documents have no text"] += 1
        self._taken.add(title)
        self._titles[document.id] = title
        return Source(name=f"{self._index}/{title}", text=document.text)

    def _unit(self, unit: Unit, where: str) -> Row:
        document = unit.document_id or next(iter(unit.document_ids), "")
        title = self._titles.get(document) or document[:12] or "text"
        short = unit.id[:12]
        if not unit.text:
            self.remarks["text units have no text"] += 1
        source = Source(name=f"{self._index}/{title}#{short}", text=unit.text)
        fields = present(human_readable_id=unit.human_readable_id)
        content = (source.name, source.digest, unit.id, fields, self.options.extractor)
        atom = Statement(
            subject=title,
            predicate="has-text-unit",
            object=short,
            fields=fields,
            kind="atom",
            rule="graphrag/chunk",
            name=(name := name_with_digest(f"text-unit:{short}", content)),
        )
        self._units[unit.id] = name, Provenance(source=source)
        return Row(atom, Provenance(source=source, schema_version=SCHEMA.version), where)

    def _entity(self, entity: Entity, where: str) -> Row:
        return self._summary(entity, where, entity.title, "is-a", entity.type)

    def _relationship(self, link: Relationship, where: str) -> Row:
        return self._summary(link, where, link.source, "related-to", link.target, link.weight)

    def _summary(
        self,
        summary: Summary,
        where: str,
        subject: str,
        predicate: str,
        object: str | None,
        weight: float | None = None,
    ) -> Row:
        statement = Statement(
            subject=subject,
            predicate=predicate,
            object=object,
            fields=present(
                description=summary.description,
                weight=weight,
                human_readable_id=summary.human_readable_id,
            ),
            rule="graphrag/extract",
            derived_from=tuple(self._find(id)[0] for id in dict.fromkeys(summary.text_unit_ids)),
        )
        return Row(statement, where=where)

    def _covariate(self, claim: Covariate, where: str) -> Row:
        start, end = _given(claim.start_date), _given(claim.end_date)
        valid_from, valid_to = _period(start, end)
        if (start and not valid_from) or (end and not valid_to):
            self.remarks["claims have dates that make no period, which are only fields"] += 1
        is_doubted = (claim.status or "").strip("* ").upper() in ("FALSE", "SUSPECTED")
        statement = Statement(
            kind="candidate" if is_doubted else "fact",
            subject=claim.subject_id,
            predicate=_given(claim.type) or "claim",
            object=_given(claim.object_id),
            fields=present(
                description=_given(claim.description),
                status=_given(claim.status),
                start_date=start,
                end_date=end,
                human_readable_id=claim.human_readable_id,
            ),
            valid_from=valid_from,
            valid_to=valid_to,
            quote=_given(claim.source_text),
        )
        return Row(statement, self._find(claim.text_unit_id)[1], where)

    def _find(self, unit: str) -> tuple[str, Provenance]:
        if unit not in self._units:
            raise InvalidInput(f"The text unit {shown(unit)} is not in text_units.parquet.")
        return self._units[unit]


def _tables(folder: File) -> dict[str, File]:
    """The folder's own tables. Before GraphRAG 2, their names began with "create_final_"."""
    return {
        file.name.removesuffix(".parquet").removeprefix("create_final_"): file
        for file in folder.files()
        if file.suffix == ".parquet" and "/" not in file.name
    }


def _given(text: str | None) -> str | None:
    """GraphRAG's prompt asks the model to write NONE for what it does not know."""
    return None if text is None or text.strip(" *\n") in ("", "NONE") else text


def _period(start: str | None, end: str | None) -> tuple[datetime | None, datetime | None]:
    valid_from = valid_to = None
    with suppress(InvalidInput):
        valid_from = parse_time(start) if start else None
    with suppress(InvalidInput):
        if end:
            # The prompt writes a day as its midnight, and one day as the same start and end.
            last = parse_time(end)
            whole_day = "T" in end and last.time() == time()
            valid_to = parse_time(last.date().isoformat() if whole_day else end, end=True)
    if valid_from and valid_to and valid_to <= valid_from:
        return None, None
    return valid_from, valid_to
