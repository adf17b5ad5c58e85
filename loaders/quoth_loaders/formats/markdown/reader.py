"""Reads one document, or a folder of them as one load."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth.model.load import Item, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement
from quoth_loaders import formats
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.markdown.front_matter import FrontMatter, Unreadable, front_matter
from quoth_loaders.messages import rejected, shown
from quoth_loaders.recorded import ColumnNames
from quoth_loaders.records.names import column_named, find, flattened, fold, lifted

_MARKDOWN = frozenset({".md", ".markdown", ".mdx"})
_IDS = ("id", "uuid")
_EMPTY: tuple[Any, ...] = (None, "", [], {})


class Markdown(Format):
    """The subject is the document's id, and each other key of its front matter is a predicate."""

    schema = Schema(
        version="markdown/1",
        description="Front matter: any key, with any value. A list gives a claim for each member.",
        predicates={ANY: Predicate(object={})},
    )
    complete = True
    folders = True
    suffixes = _MARKDOWN | {".txt", ".rst"}

    source_names: Mapping[str, str] = {}
    """By a file's name, the source that it is. A load sets this, and `gone`."""

    gone: Sequence[str] = ()

    @classmethod
    def recognises(cls, file: File) -> bool:
        if not file.is_folder:
            return file.suffix in _MARKDOWN
        members = file.files()
        others = [member for member in members if member.suffix not in _MARKDOWN]
        # A README beside another tool's output does not make a folder of documents.
        return len(others) < len(members) and not any(
            member.suffix == ".parquet" or formats.recognising(member) for member in others
        )

    @property
    def wanted(self) -> frozenset[str]:
        """The endings of the files that it reads in a folder."""
        return self.suffixes if self.options.format else _MARKDOWN

    def provenance(self, default: Provenance) -> Provenance:
        default = super().provenance(default)
        # Each document of a folder brings its own source, with its text.
        return default.model_copy(update={"source": None}) if self.file.is_folder else default

    def items(self) -> Iterator[Item]:
        if not self.file.is_folder:
            name = self.source_names.get(self.file.name) or self.options.source or self.file.name
            yield from self._document(self.file, name, self.recorded.names(name))
            return
        prefix = f"{self.options.source}/" if self.options.source else ""

        def name_of(member: File) -> str:
            return self.source_names.get(member.name, prefix + member.name)

        for member, names in self.recorded.with_names(self.file.files(), name_of):
            if member.suffix not in self.wanted:
                self.remarks["files are not Markdown, and were passed over"] += 1
                continue
            try:
                yield from self._document(member, name_of(member), names)
            except InvalidInput as error:
                yield rejected(member.name, error)
        # A complete load retracts all that a source with no rows has said.
        yield from (Source(name=name) for name in self.gone)

    def _document(self, file: File, name: str, names: ColumnNames) -> Iterator[Item]:
        text = file.read_text(limits.SOURCE_TEXT)
        if (nul := text.find("\0")) >= 0:
            line = text.count("\n", 0, nul) + 1
            raise InvalidInput(
                f"{file.name}:{line}: the text holds a NUL character. Remove it or, if the file "
                "is UTF-16, say so with --encoding."
            )
        source = Source(name=name, digest=file.digest, uri=file.uri, text=text)
        yield source
        try:
            front = front_matter(text)
            values = self._columns(front)
            subject = self._subject(front, values) or name
        except Unreadable as error:
            yield rejected(f"{file.name}:{error.line}", error)
            return
        receipt = Provenance(source=source)
        ignored = {column_named(key, values) for key in self.options.ignore}
        earlier = names.earlier(values)
        for key, value in values.items():
            if key in ignored:
                continue
            where = f"{file.name}:{_line(front, key)}"
            try:
                predicate = self._predicate(key, earlier)
                for statement in self._said(subject, predicate, value, front, key):
                    yield Row(statement, receipt, where)
            except InvalidInput as error:
                yield rejected(where, error, subject)

    def _columns(self, front: FrontMatter) -> dict[str, Any]:
        """The values by key, with those that a dotted path or --flatten reaches."""
        named = [*self.options.key, *self.options.ignore]
        values = dict(lifted(front.values, named))
        return flattened(values, set(map(fold, named))) if self.options.flatten else values

    def _subject(self, front: FrontMatter, values: dict[str, Any]) -> str | None:
        """The document's id, which is taken out of the values."""
        keys = [find(wanted, values) for wanted in self.options.key or _IDS]
        found = [key for key in keys if key is not None and values[key] not in _EMPTY]
        if values and self.options.key and not found:
            wanted = " or ".join(map(shown, self.options.key))
            raise Unreadable(front.first, f"The front matter has no {wanted}, the --key.")
        if not found:
            return None
        parts = []
        for key in keys if self.options.key else found[:1]:
            if key is None or key not in found:
                self.remarks["documents have a key with an empty part"] += 1
                parts.append("")
            elif written := _written(front, key, values.get(key)).strip():
                parts.append(written)
            else:
                raise Unreadable(
                    _line(front, key), f"{shown(key)} must be one value: it is the id."
                )
        for key in filter(None, keys if self.options.key else found[:1]):
            values.pop(key, None)
        return "/".join(parts)

    def _predicate(self, key: str, earlier: dict[str, str]) -> str:
        """A key as the document spelled it before, unless the schema names it as it is now."""
        schema = self.defined.get(self.options.schema_version or "")
        if key not in earlier or (schema and key in schema.predicates):
            return key
        self.remarks["keys keep the spelling that they had before"] += 1
        return earlier[key]

    def _said(
        self, subject: str, predicate: str, value: Any, front: FrontMatter, key: str
    ) -> Iterator[Statement]:
        schema = self.defined.get(self.options.schema_version or "")
        declared = schema.predicate(predicate) if schema else None
        many = declared is None or declared.cardinality == "many"
        listed = many and isinstance(value, list)
        values = [each for each in (value if listed else [value]) if each not in _EMPTY]
        if not values:
            self.remarks["keys have no value, so they make no claim"] += 1
        elif declared and _is_text(declared):
            values = [written] if (written := _written(front, key, value)) else values
        elif declared and declared.object:
            values = _as_numbers(values, front.numbers)
        # The key makes a changed value supersede the old one, where the schema allows many.
        slot = predicate if many and not listed else None
        for each in values:
            yield Statement(subject=subject, predicate=predicate, object=each, key=slot)


def _line(front: FrontMatter, key: str) -> int:
    return front.lines.get(key) or front.lines.get(key.partition(".")[0], front.first)


def _written(front: FrontMatter, key: str, value: Any) -> str:
    """A single value as it was typed. Empty for a list or a mapping."""
    return front.written.get(key, "" if isinstance(value, list | dict) else str(value))


def _as_numbers(value: Any, numbers: dict[str, Any]) -> Any:
    """Where a schema gives the type, 1.50 is a number after all."""
    if isinstance(value, dict):
        return {key: _as_numbers(member, numbers) for key, member in value.items()}
    if isinstance(value, list):
        return [_as_numbers(member, numbers) for member in value]
    return numbers.get(value, value) if isinstance(value, str) else value


def _is_text(declared: Predicate) -> bool:
    wanted = declared.object
    return isinstance(wanted, str) or (wanted.get("type") == "string" and "format" not in wanted)
