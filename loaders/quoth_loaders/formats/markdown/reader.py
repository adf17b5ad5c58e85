"""Reads one document, or a folder of them as one load."""

from collections.abc import Iterator
from typing import Any

from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth.model.load import Folder, Item, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import Statement
from quoth_loaders import formats
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.foreign import rejected
from quoth_loaders.formats.markdown.front_matter import Entry, Unreadable, front_matter
from quoth_loaders.records.base import find, shown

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

    def provenance(self, default: Provenance) -> Provenance:
        default = super().provenance(default)
        if self.file.is_folder and self.options.source:
            folder = Folder(name=self.options.source, digest=self.file.digest, uri=self.file.uri)
            return default.model_copy(update={"source": folder})
        # Each document brings its own source, with its text.
        return default.model_copy(update={"source": None}) if self.file.is_folder else default

    def items(self) -> Iterator[Item]:
        if not self.file.is_folder:
            yield from self._document(self.file, self.options.source or self.file.name)
            return
        wanted = self.suffixes if self.options.format else _MARKDOWN
        prefix = f"{self.options.source}/" if self.options.source else ""
        for member in self.file.files():
            if member.suffix not in wanted:
                self.remarks["files are not Markdown, and were passed over"] += 1
                continue
            try:
                yield from self._document(member, prefix + member.name)
            except InvalidInput as error:
                yield rejected(member.name, error)

    def _document(self, file: File, name: str) -> Iterator[Item]:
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
            entries = front_matter(text)
            subject = self._subject(entries) or name
        except Unreadable as error:
            yield rejected(f"{file.name}:{error.line}", error)
            return
        receipt = Provenance(source=source)
        for entry in entries:
            where = f"{file.name}:{entry.line}"
            try:
                for statement in self._statements(subject, entry):
                    yield Row(statement, receipt, where)
            except InvalidInput as error:
                yield rejected(where, error, subject)

    def _subject(self, entries: list[Entry]) -> str | None:
        """The document's id, which is taken out of the entries."""
        by_key = {entry.key: entry for entry in entries if entry.value not in _EMPTY}
        found = [key for wanted in self.options.key or _IDS if (key := find(wanted, by_key))]
        if entries and len(found) < len(self.options.key):
            wanted = " or ".join(map(shown, self.options.key))
            raise Unreadable(entries[0].line, f"The front matter has no {wanted}, the --key.")
        parts = []
        for entry in map(by_key.__getitem__, found if self.options.key else found[:1]):
            if not (written := (entry.written or "").strip()):
                raise Unreadable(entry.line, f"{shown(entry.key)} must be one value: it is the id.")
            entries.remove(entry)
            parts.append(written)
        return "/".join(parts)

    def _statements(self, subject: str, entry: Entry) -> Iterator[Statement]:
        if find(entry.key, self.options.ignore):
            return
        schema = self.defined.get(self.options.schema_version or "")
        declared = schema.predicate(entry.key) if schema else None
        many = declared is None or declared.cardinality == "many"
        listed = many and isinstance(entry.value, list)
        values = [v for v in (entry.value if listed else [entry.value]) if v not in _EMPTY]
        if not values:
            self.remarks["keys have no value, so they make no claim"] += 1
        elif declared and entry.written and _is_text(declared):
            values = [entry.written]
        # The key makes a changed value supersede the old one, where the schema allows many.
        key = entry.key if many and not listed else None
        for value in values:
            yield Statement(subject=subject, predicate=entry.key, object=value, key=key)


def _is_text(declared: Predicate) -> bool:
    wanted = declared.object
    return isinstance(wanted, str) or (wanted.get("type") == "string" and "format" not in wanted)
