"""LangExtract's JSON Lines: a document a line, with what was extracted from it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from pydantic import Field, JsonValue

from quoth.format.encoding import digest
from quoth.model.base import Name
from quoth.model.errors import InvalidInput
from quoth.model.load import Folder, Item, Rejected, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement
from quoth_loaders.files import File, as_json
from quoth_loaders.format import Format
from quoth_loaders.formats.foreign import (
    JSON_SUFFIXES,
    Shape,
    as_spelled_before,
    first_object,
    may_be_json,
    present,
    shapes,
)
from quoth_loaders.messages import rejected, storable
from quoth_loaders.recorded import ColumnNames

_EXTRACTOR = "langextract"
_SAMPLE = 100
_MADE_UP = re.compile(r"doc_[0-9a-f]{8}")
"""The id that LangExtract draws, on each run, for a document that has none."""


class Document(Shape):
    document_id: Name
    text: str | None = None
    extractions: list[Any] = Field(default_factory=list)

    @property
    def is_unnamed(self) -> bool:
        return bool(self.text and _MADE_UP.fullmatch(self.document_id))


class Interval(Shape):
    start_pos: int | None = None
    end_pos: int | None = None


class Extraction(Shape):
    extraction_class: str
    extraction_text: str = ""
    char_interval: Interval | None = None
    alignment_status: str | None = None
    description: str | None = None
    attributes: dict[str, JsonValue] = Field(default_factory=dict)


class LangExtract(Format):
    """The extracted text is the subject and the quote, its class the predicate."""

    schema = Schema(
        version="langextract/1",
        description="LangExtract: any class as a predicate, with its attributes as fields.",
        predicates={ANY: Predicate(fields={ANY: {}})},
    )
    suffixes = JSON_SUFFIXES

    @classmethod
    def recognises(cls, file: File) -> bool:
        if not may_be_json(file) or '"extractions"' not in as_json(file).head:
            return False
        return {"extractions", "document_id"} <= first_object(file).keys()

    def provenance(self, default: Provenance) -> Provenance:
        name = self.options.source
        update = {
            "source": name and Folder(name=name, digest=self.file.digest, uri=self.file.uri),
            "extractor": default.extractor or _EXTRACTOR,
        }
        return super().provenance(default).model_copy(update=update)

    def items(self) -> Iterator[Item]:
        documents = self.recorded.with_names(
            shapes(self.file, Document),
            lambda each: self._name(each[1]) if isinstance(each[1], Document) else None,
            fields=True,
            extractor=self.options.extractor or _EXTRACTOR,
        )
        for (where, document, _), names in documents:
            try:
                if isinstance(document, Rejected):
                    yield document
                else:
                    yield from self._document(where, document, names)
            except InvalidInput as error:
                yield rejected(where, error)

    def _name(self, document: Document) -> str:
        if document.is_unnamed and not self._keeps_made_up_ids:
            return f"{self._prefix}text-{digest(storable(document.text or ''))[:12]}"
        return self._prefix + document.document_id

    @property
    def _prefix(self) -> str:
        return f"{self.options.source}/" if self.options.source else ""

    @cached_property
    def _keeps_made_up_ids(self) -> bool:
        """Whether the graph has this very file's documents under those ids already."""
        documents = (each for _, each, _ in shapes(self.file, Document))
        unnamed = (each for each in documents if isinstance(each, Document) and each.is_unnamed)
        names = [self._prefix + each.document_id for each in islice(unnamed, _SAMPLE)]
        return bool(self.recorded.examples(names, self.options.extractor or _EXTRACTOR, limit=1))

    def _document(self, where: str, document: Document, names: ColumnNames) -> Iterator[Item]:
        source = Source(name=self._name(document), text=document.text)
        yield source
        receipt = Provenance(source=source)
        earlier = names.earlier(_field_names(document))
        for number, value in enumerate(document.extractions, 1):
            place = f"{where} (extraction {number})"
            try:
                found = Extraction.model_validate(value)
                if found.extraction_text.strip() and found.extraction_class.strip():
                    yield Row(self._statement(found, earlier), receipt, place)
                else:
                    self.remarks["extractions are blank, and were passed over"] += 1
            except InvalidInput as error:
                yield rejected(place, error)

    def _statement(self, found: Extraction, earlier: dict[str, str]) -> Statement:
        interval = found.char_interval or Interval()
        start, end = interval.start_pos, interval.end_pos
        if start is None or end is None:
            self.remarks["extractions were not located by LangExtract, and have no span"] += 1
        notes = present(alignment_status=found.alignment_status, description=found.description)
        schema = self.defined.get(self.options.schema_version or "")
        declared = schema.predicate(found.extraction_class) if schema else None
        if declared and ANY not in declared.fields:
            # A user's schema describes the attributes. It need not know the library's own notes.
            notes = {name: note for name, note in notes.items() if name in declared.fields}
        known = declared.fields if declared else ()
        return Statement(
            subject=found.extraction_text,
            predicate=found.extraction_class,
            fields=notes | as_spelled_before(found.attributes, earlier, known, self.remarks),
            quote=found.extraction_text,
            span=None if start is None or end is None else (start, end),
        )


def _field_names(document: Document) -> Iterator[str]:
    """The library's own notes are among them, so that no attribute is respelled into a note."""
    for value in document.extractions:
        if isinstance(value, dict):
            yield from (note for note in ("alignment_status", "description") if value.get(note))
            if isinstance(attributes := value.get("attributes"), dict):
                yield from attributes
