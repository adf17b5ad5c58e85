"""JSON Lines, and a JSON list of records, bare or inside an object."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from quoth.model.errors import InvalidInput
from quoth_loaders.files import File
from quoth_loaders.options import Options
from quoth_loaders.records.base import NOTHING, Bad, Record, Records, Wanted, shown
from quoth_loaders.records.nesting import checked, unnest
from quoth_loaders.records.scanner import Scanner

Path = tuple[str, ...]

_DEPTH = 6
_DOCUMENT = re.compile(r"\s*([\[{][ \t]*\n|\[\s*[{\]])")
_LINES = re.compile(r"\s*\{.*\}[ \t]*\n\s*\S")
_NO_MEMBER = object()


class Json(Records):
    """Inside an object, the list is the one that the user names, or the only one that fits."""

    nulls = True

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        super().__init__(file, options, wanted)
        self._path: Path = ()
        self._outer: dict[str, Any] = {}
        self._others = 0
        if file.suffix in (".jsonl", ".ndjson"):
            self._by_line = not _DOCUMENT.match(file.head)
        else:
            self._by_line = bool(_LINES.match(file.head))
        if not self._by_line:
            self._locate()

    def _records(self) -> Iterator[Record]:
        return unnest(self._lines() if self._by_line else self._document(), self)

    def _lines(self) -> Iterator[Record]:
        name = self.file.name
        for number, line in enumerate(self.file.lines(), 1):
            try:
                # Files that were joined end to end have a byte-order mark at each join.
                value = checked(from_json(line.lstrip("\ufeff"), allow_inf_nan=False))
            except (ValueError, TypeError) as error:
                if not line.strip():
                    continue
                problem = re.sub(r"at line \d+ column", "at column", str(error))
                value = Bad(
                    f"The line is not valid JSON: {problem.removesuffix(' at column 0')}.", {}
                )
            yield f"{name}:{number}", value, NOTHING

    def _document(self) -> Iterator[Record]:
        if self._others:
            self.remarks["other lists in the file were passed over"] = self._others
        with self.file.text() as stream:
            scanner = Scanner(stream, self.file.name)
            previous = 0
            for number, (line, value) in enumerate(self._members(scanner), 1):
                place = f"{line} (record {number})" if line == previous else line
                previous = line
                yield f"{self.file.name}:{place}", checked(value), self._outer

    def _members(self, scanner: Scanner) -> Iterator[tuple[int, Any]]:
        if self._path:
            for path, line, value in _walk(scanner, ()):
                if line and path == self._path:
                    yield line, value
        while scanner.peek():
            for _ in scanner.members() if scanner.peek() == "[" else [""]:
                yield scanner.line, scanner.value()

    def _locate(self) -> None:
        """Find the list within the file's one object, unless that object is itself a record."""
        lists: dict[Path, Any] = {}
        outer: dict[str, Any] = {}
        with self.file.text() as stream:
            scanner = Scanner(stream, self.file.name)
            if not scanner.peek():
                raise self.wanted.refusal(self.file, [])
            if scanner.peek() != "{":
                return
            for path, line, value in _walk(scanner, ()):
                if line or value is _NO_MEMBER:
                    lists.setdefault(path, value)
                elif len(path) == 1:
                    outer[path[0]] = value
                elif len(path) == 2 and isinstance(inner := outer.setdefault(path[0], {}), dict):
                    inner[path[1]] = value
            if scanner.peek():
                return
        fitting = [path for path, first in lists.items() if self._fits(path, first)]
        named = [path for path in lists if ".".join(path) == self.options.records]
        if not named and not fitting and not self.wanted.missing(outer):
            return
        if len(named or fitting) != 1:
            raise self._no_list(lists, fitting, list(outer))
        [self._path] = named or fitting
        self._outer = outer
        self._others = sum(isinstance(first, dict) for p, first in lists.items() if p != self._path)

    def _fits(self, path: Path, first: Any) -> bool:
        nested = (self.options.records,) if self.options.records else self.wanted.lists
        if not isinstance(first, dict):
            return path[-1] in nested
        return not self.wanted.missing(first) or any(key in first for key in nested)

    def _no_list(
        self, lists: dict[Path, Any], fitting: list[Path], keys: list[str]
    ) -> InvalidInput:
        records = [first for first in lists.values() if isinstance(first, dict)]
        if not lists or (records and not self.options.records and not fitting):
            return self.wanted.refusal(self.file, list(records[0]) if records else keys)
        listed = ", ".join(shown(".".join(path)) for path in (fitting or list(lists))[:12])
        return InvalidInput(
            f"Cannot tell which list in {self.file.name} holds the records. "
            f"Choose with --records: {listed}."
        )


def _walk(scanner: Scanner, path: Path) -> Iterator[tuple[Path, int, Any]]:
    """Each member of a list with its line, and every other value with the line 0."""
    opener = scanner.peek()
    if opener == "{" and len(path) < _DEPTH:
        for key in scanner.members():
            yield from _walk(scanner, (*path, key))
    elif opener == "[":
        for _ in scanner.members():
            yield path, scanner.line, scanner.value()
        yield path, 0, _NO_MEMBER
    else:
        yield path, 0, scanner.value()
