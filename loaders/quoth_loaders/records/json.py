"""JSON Lines, and JSON records in a list or keyed by id, bare or inside an object."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders.files import Fenced, File, as_json
from quoth_loaders.json_text import parse
from quoth_loaders.messages import listed
from quoth_loaders.options import Options
from quoth_loaders.records.base import NOTHING, Bad, Located, Records, Wanted
from quoth_loaders.records.nesting import checked, unnest, with_id
from quoth_loaders.records.nodes import id_and_name
from quoth_loaders.records.scanner import Scanner

Path = tuple[str, ...]

_DEPTH = 6
_OUTLINED = 50
_DOCUMENT = re.compile(r"\s*([\[{][ \t]*\n|\[\s*[{\]])")
_LINES = re.compile(r"\s*\{.*\}[ \t]*\n\s*\S")
_NO_MEMBER = object()


class Json(Records):
    """Inside an object, the list is the one that the user names, or the only one that fits."""

    described = "JSON"
    uses = frozenset(("records", "flatten", "encoding"))
    nulls = True

    def __init__(self, file: File, options: Options, wanted: Wanted) -> None:
        super().__init__(file := as_json(file), options, wanted)
        self._path: Path = ()
        self._outer: dict[str, Any] = {}
        self._others = 0
        self._node_lists: list[Path] = []
        if file.suffix in (".jsonl", ".ndjson"):
            self._by_line = not _DOCUMENT.match(file.head)
        else:
            self._by_line = bool(_LINES.match(file.head))
        if not self._by_line:
            self._locate()

    def _records(self) -> Iterator[Located]:
        if isinstance(self.file, Fenced):
            self.remarks["files have a code fence, outside which nothing was read"] = 1
        return unnest(self._lines() if self._by_line else self._document(), self)

    def _lines(self) -> Iterator[tuple[Located, str]]:
        name = self.file.name
        for number, line in enumerate(self.file.lines(), 1):
            try:
                value = checked(parse(line))
            except ValueError as error:
                if not line.strip():
                    continue
                problem = re.sub(r"at line \d+ column", "at column", str(error))
                value = Bad(
                    f"The line is not valid JSON: {problem.removesuffix(' at column 0')}.", {}
                )
            yield (f"{name}:{number}", value, NOTHING), line

    def _document(self) -> Iterator[tuple[Located, str]]:
        if self._others:
            self.remarks["other lists in the file were passed over"] = self._others
        with self.file.text() as stream:
            scanner = Scanner(stream, self.file.name)
            previous, outer = 0, self._outer | self._nodes
            for number, (line, value) in enumerate(self._members(scanner), 1):
                place = f"{line} (record {number})" if line == previous else line
                previous = line
                yield (f"{self.file.name}:{place}", checked(value), outer), scanner.last

    @cached_property
    def _nodes(self) -> dict[str, list[Any]]:
        """The ids and names in the lists of nodes beside the records. They take a reading."""
        found: dict[str, list[Any]] = {path[-1]: [] for path in self._node_lists}
        if found:
            with self.file.text() as stream:
                for path, line, value in _walk(Scanner(stream, self.file.name), ()):
                    if line and path in self._node_lists:
                        found[path[-1]].append(id_and_name(value))
        return found

    def _members(self, scanner: Scanner) -> Iterator[tuple[int, Any]]:
        if self.is_keyed:
            yield from _by_id(scanner, self._path)
        elif self._path:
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
        if not named and not fitting and self.fits(outer):
            return
        if len(named or fitting) != 1:
            with self.file.text() as stream:
                outline = _outline(Scanner(stream, self.file.name), 0)
            if not fitting and self.fits(outline):
                return
            keyed = list(self._keyed_by_id(outline, ()))
            if len(keyed) != 1:
                raise self._no_list(lists, fitting or keyed, outline)
            [self._path], self.is_keyed = keyed, True
            self._outer = {key: outer[key] for key in outer if self._path and key != self._path[0]}
            return
        [self._path] = named or fitting
        self._outer = outer
        others = [p for p, first in lists.items() if p != self._path and isinstance(first, dict)]
        beside = [(*self._path[:-1], key) for key in self.wanted.nodes]
        self._node_lists = [path for path in others if path in beside]
        self._others = len(others) - len(self._node_lists)

    def _fits(self, path: Path, first: Any) -> bool:
        nested = (self.options.records,) if self.options.records else self.wanted.lists
        if not isinstance(first, dict):
            return path[-1] in nested
        return self.fits(first) or any(key.partition(".")[0] in first for key in nested)

    def _keyed_by_id(self, outline: dict[str, Any], path: Path) -> Iterator[Path]:
        """The objects whose values are records with the wanted columns."""
        records = {id: member for id, member in outline.items() if isinstance(member, dict)}
        if self.options.records:
            found = self.options.records == (".".join(path) or ".")
        elif found := bool(records) and 2 * len(records) > len(outline):
            id, first = next(iter(records.items()))
            # Any object of objects has ids, so those alone count only if the objects are alike.
            alike = len(records) > 1 and set(first).intersection(*records.values())
            most_fit = 2 * sum(map(self.fits, records.values())) > len(records)
            found = most_fit or (bool(alike) and self.fits(with_id(first, id)))
        if found:
            yield path
        for key, member in () if found else records.items():
            yield from self._keyed_by_id(member, (*path, key))

    def _no_list(
        self, lists: dict[Path, Any], fitting: list[Path], outline: dict[str, Any]
    ) -> InvalidInput:
        records = [first for first in lists.values() if isinstance(first, dict)]
        if not fitting and (not lists or (records and not self.options.records)):
            return self.wanted.refusal(self.file, records[0] if records else outline)
        choices = listed([".".join(path) for path in fitting or lists])
        return InvalidInput(
            f"Cannot tell which list in {self.file.name} holds the records. "
            f"Choose with --records: {choices}."
        )


def _by_id(scanner: Scanner, path: Path) -> Iterator[tuple[int, Any]]:
    """Each member of the object at this path, with its line."""
    for key in scanner.members():
        if not path:
            yield scanner.line, with_id(scanner.value(), key)
        elif key == path[0] and scanner.peek() == "{":
            yield from _by_id(scanner, path[1:])
        else:
            _outline(scanner, 0)


def _outline(scanner: Scanner, depth: int) -> Any:
    """The next value, with only the first few members of each of its lists and objects."""
    opener = scanner.peek()
    if opener == "[":
        values = (scanner.value() for _ in scanner.members())
        return [value for n, value in enumerate(values) if n == 0]
    if opener != "{" or depth == _DEPTH:
        return scanner.value()
    members = ((key, _outline(scanner, depth + 1)) for key in scanner.members())
    return {key: value for n, (key, value) in enumerate(members) if n < _OUTLINED}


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
