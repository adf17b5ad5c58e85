"""Routes that prepare a source's text for display. They give text and structure, never HTML."""

import re
from typing import Annotated

from fastapi import Query

from quoth import Claim, NotFound, Snapshot, query
from quoth.model.base import Frozen
from quoth.model.pages import find_quote
from quoth_server.rest import markup
from quoth_server.rest.markup import Piece, Span
from quoth_server.rest.routes import Routes

router = Routes(tags=["Reading"])

_PART = 100_000
_AROUND = 240

_BLANK_LINE = re.compile(r"\n\s*\n")


class Rendered(Frozen):
    """One `part` of a source's text, out of `parts`, and that text as pieces.

    `omitted` counts the characters after it. It is `plain` if that was asked for, or if the mark
    lies where Markdown shows nothing.
    """

    source: query.SourceVersion
    omitted: int
    part: int
    parts: int
    plain: bool
    pieces: list[Piece]


class Excerpt(Frozen):
    """A quote within its surroundings, and its `span` in the source. An ellipsis marks a cut."""

    before: str
    quote: str
    after: str
    span: Span | None
    page: int | None = None


@router.read("/source/rendered")
def rendered(
    snapshot: Snapshot,
    id: Annotated[str, Query(description="A receipt's `source_id`.")],
    part: Annotated[int | None, Query(ge=1, description="Default: where the mark is.")] = None,
    mark: Annotated[
        str | None,
        Query(pattern=r"^[0-9]{1,9}-[0-9]{1,9}$", description="START-END, in code points."),
    ] = None,
    plain: Annotated[bool, Query(description="Do not read the text as Markdown.")] = False,
) -> Rendered:
    """Up to 100,000 characters of a source, as Markdown. HTML stays text; an image is a link."""
    source = query.source(snapshot, id=id)
    text = source.text or ""
    parts = _parts(text)
    first, last = map(int, (mark or "0-0").split("-"))
    part = part or next((n for n, (_, end) in enumerate(parts, 1) if end > first), 1)
    if part > len(parts):
        raise NotFound(f"That source has no part {part}. Its last is {len(parts)}.")
    start, end = parts[part - 1]
    first, last = max(first, start) - start, min(last, end) - start
    shown, span = text[start:end], (first, last) if first < last else None
    pieces = None if plain else markup.markdown(shown, span)
    return Rendered(
        source=source.model_copy(update={"text": source.text and shown}),
        omitted=len(text) - end,
        part=part,
        parts=len(parts),
        plain=pieces is None,
        pieces=markup.plain(shown, span) if pieces is None else pieces,
    )


@router.read("/excerpt")
def excerpt(snapshot: Snapshot, id: str) -> Excerpt | None:
    """A claim's quote or span within its source's text, if it is there."""
    claim = snapshot.get(id)
    text = query.source(snapshot, id=claim.provenance.source_id).text
    if not text or not (span := _span(claim, text)):
        return None
    start, end = span
    before = _BLANK_LINE.split(text[max(start - _AROUND - 1, 0) : start])[-1]
    after = _BLANK_LINE.split(text[end : end + _AROUND + 1])[0]
    return Excerpt(
        before=before if len(before) <= _AROUND else f"…{before[1:]}",
        quote=text[start:end],
        after=after.rstrip() if len(after) <= _AROUND else f"{after[:-1]}…",
        span=span,
        page=claim.page,
    )


def _parts(text: str) -> list[Span]:
    """A long text is cut after a paragraph or a line, if one ends near the limit."""
    parts, start = [], 0
    while len(text) - start > _PART:
        limit = start + _PART
        gaps = (text.rfind(gap, limit - _PART // 10, limit) for gap in ("\n\n", "\n"))
        end = next((at + 1 for at in gaps if at >= 0), limit)
        parts.append((start, end))
        start = end
    return [*parts, (start, len(text))]


def _span(claim: Claim, text: str) -> Span | None:
    if claim.quote_match == "not_found":
        return None
    if claim.span or not claim.quote:
        return claim.span
    return find_quote(claim.quote, text)
