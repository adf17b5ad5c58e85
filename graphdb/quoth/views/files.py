"""Reads a file of named questions, such as rules or checks. A comment heads each."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from quoth.format.encoding import shown
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.errors import InvalidInput, LimitExceeded
from quoth.model.provenance import Source
from quoth.places import Place
from quoth.views.language.tokens import Lexeme, scan

_HEADING = re.compile(r"//\s*(\w+)\s*:\s*(.*?)\s*")


@dataclass(frozen=True)
class Section:
    """A question under the comment `// kind: name`. `details` are its other such comments.

    `cypher` keeps its place in the file, so that a message gives the file's own line.
    """

    kind: str
    name: str
    details: tuple[tuple[str, str], ...]
    cypher: str
    source: str
    line: int

    def fault(self, message: str) -> InvalidInput:
        return InvalidInput(f"{self.source}:{self.line}: {message}")


class SentFile(Source):
    """A file that a server's client has read, and where it lies on that client."""

    place: Place


def opened(file: str | PathLike[str] | Source, name: str | None) -> tuple[Source, Place | None]:
    """A file's text as a source, under `name` if that is given, and where the file lies."""
    expect(file, str | PathLike | Source, "the path of a file, or a Source")
    source = file if isinstance(file, Source) else read_source(file)
    if source.text is None:
        raise InvalidInput(
            f"The source {shown(source.name)} needs its text, which holds the Cypher."
        )
    parts = {part: getattr(source, part) for part in Source.model_fields}
    place = getattr(file, "place", None) if isinstance(file, Source) else Place.of(Path(file))
    return Source(**parts | ({} if name is None else {"name": name})), place


def read_source(path: str | PathLike[str]) -> Source:
    """A file's text, as a source that is named for it."""
    file = Path(path)
    try:
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(limits.SOURCE_TEXT + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not in UTF-8. Save it in that encoding.") from None
    if len(text) > limits.SOURCE_TEXT:
        raise LimitExceeded(f"{file} has more than {limits.SOURCE_TEXT:,} characters.")
    return Source(name=file.name, text=text)


def sections(source: Source, kinds: tuple[str, ...], example: str) -> list[Section]:
    """The questions in a source's text, in order. `example` is a name, for messages."""
    text = source.text or ""
    groups: list[list[Lexeme]] = []
    for token in scan(text):
        heading = _heading(token)
        if heading and heading[0] in kinds:
            groups.append([])
        if groups:
            groups[-1].append(token)
        elif token.kind != "comment":
            raise InvalidInput(
                f"{source.name}:{_line(text, token)}: A {kinds[0]} starts with a line such as: "
                f"// {kinds[0]}: {example}"
            )
    found: dict[str, Section] = {}
    for tokens in groups:
        (kind, name), *details = filter(None, map(_heading, tokens))
        line = _line(text, tokens[0])
        cypher = "\n" * (line - 1) + text[tokens[0].start : tokens[-1].end]
        section = Section(kind, name, tuple(details), cypher, source.name, line)
        if not name:
            raise section.fault(f"The {kind} needs a name, as in: // {kind}: {example}")
        if found.setdefault(name, section) is not section:
            raise section.fault(f"There is a {found[name].kind} called {name} already.")
    return list(found.values())


def _heading(token: Lexeme) -> tuple[str, str] | None:
    found = _HEADING.fullmatch(token.text) if token.kind == "comment" else None
    return (found[1].lower(), found[2]) if found else None


def _line(text: str, token: Lexeme) -> int:
    return text.count("\n", 0, token.start) + 1
