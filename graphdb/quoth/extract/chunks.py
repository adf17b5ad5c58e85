"""Cuts a document into the chunks that are read one at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from quoth.extract.dates import own_date

_OPENING, _PLACES = 60, 1_000
"""A chunk is sought again by so many of its first characters, in at most so many places."""

_LINE = 500
"""The most characters of a heading or a header row that are repeated for later chunks."""

_HEADING = re.compile(r"(#{1,6}) +\S")
_UNDERLINE = re.compile(r"([=~^*+-])\1{2,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
_FRONT_MATTER = re.compile(r"---\r?\n.*?\n---", re.DOTALL)


class Outline(NamedTuple):
    """Enough of a chunk to find it in a later version of its document."""

    opening: str
    length: int
    digest: str


@dataclass(frozen=True, slots=True)
class Chunk:
    """The text for one call: a whole document, or chunk `number` of `count`, from `start` on.

    `document` is the source's name, and `path` what its file is called today. `context` holds the
    headings and the table's header row that the chunk stands under. `date` is the one that the
    document gives itself, and `document_at` the day that the extraction gives it.
    """

    document: str
    path: str
    text: str
    start: int
    number: int
    count: int
    context: str
    date: str | None
    document_at: str | None
    outline: Outline

    @property
    def question(self) -> str:
        """An answer holds for as long as this is the same. Moving a chunk does not change it."""
        return f"{self.date}\n{len(self.context)}\n{self.context}{self.text}"


def split(
    document: str,
    text: str,
    size: int | None,
    *,
    path: str | None = None,
    at: datetime | None = None,
    earlier: Iterable[Outline] = (),
) -> list[Chunk]:
    """A document's chunks, cut at the largest headings or breaks that keep each within `size`.

    The `earlier` chunks that are still in the text are kept, so an edit moves no other cut.
    """
    if not text.strip():
        return []
    whole = size is None or len(text) <= size
    spans = [(0, len(text))] if whole else list(_spans(text, size or 0, earlier))
    contexts = [""] if whole else _contexts(text, [start for start, _ in spans])
    path = path or document
    dates = own_date(path, text), at.date().isoformat() if at else None
    return [
        Chunk(
            document,
            path,
            text[start:end],
            start,
            number,
            len(spans),
            context,
            *dates,
            _outline(text, start, end, size),
        )
        for number, ((start, end), context) in enumerate(zip(spans, contexts, strict=True), 1)
    ]


def _outline(text: str, start: int, end: int, size: int | None) -> Outline:
    # The breaks on both sides count: a chunk whose last sentence has grown is not the same chunk.
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    breaks = re.sub(r"\S", "x", f"{before:2}{after:2}")
    digest = sha256(f"{size}\n{breaks}{text[start:end]}".encode()).hexdigest()
    return Outline(text[start : min(start + _OPENING, end)], end - start, digest)


def _spans(text: str, size: int, earlier: Iterable[Outline]) -> Iterator[tuple[int, int]]:
    from semantic_text_splitter import MarkdownSplitter

    unchanged = sorted(
        (start, start + outline.length)
        for outline in earlier
        for start in islice(_occurrences(outline.opening, text), _PLACES)
        if _outline(text, start, start + outline.length, size) == outline
    )
    splitter, done = MarkdownSplitter(size), 0
    for start, end in [*unchanged, (len(text), len(text))]:
        if start < done:
            continue
        for at, piece in splitter.chunk_indices(text[done:start]):
            if piece.strip():
                yield done + at, done + at + len(piece)
        if start < end:
            yield start, end
        done = end


def _occurrences(opening: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(opening, at + 1)) >= 0:
        yield at


def _contexts(text: str, starts: Sequence[int]) -> list[str]:
    """For each offset, the headings above it and, inside a table, that table's header row."""
    contexts: list[str] = []
    headings: dict[int, tuple[int, str]] = {}
    header: list[tuple[int, str]] = []
    underlines: list[str] = []
    front_matter = _FRONT_MATTER.match(text)
    offset, fenced = 0, False
    lines = text.splitlines(keepends=True)
    for whole_line, following in zip(lines, [*lines[1:], ""], strict=True):
        line, below = whole_line.strip()[:_LINE], following.strip()[:_LINE]
        fenced ^= line.startswith("```")
        level = 0
        if "|" not in line:
            header = []
        if fenced or not line or (front_matter and offset < front_matter.end()):
            pass
        elif marked := _HEADING.match(whole_line):
            level = len(marked[1])
        elif _TABLE_RULE.fullmatch(below):
            header = [(offset, line), (offset, below)]
        elif _UNDERLINE.fullmatch(below) and not _UNDERLINE.fullmatch(line):
            # As in reStructuredText, a kind of underline takes its level from its first use.
            underlines += {below[0]}.difference(underlines)
            level = underlines.index(below[0]) + 1
        if level:
            headings = {n: each for n, each in headings.items() if n < level}
            headings[level] = offset, line
        offset += len(whole_line)
        while len(contexts) < len(starts) and (start := starts[len(contexts)]) < offset:
            above = (shown for at, shown in [*headings.values(), *header] if at < start)
            contexts.append("\n".join(above))
    return contexts
