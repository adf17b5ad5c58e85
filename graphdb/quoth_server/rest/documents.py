"""Routes that prepare a source's text for display. They give text and structure, never HTML."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from markdown_it import MarkdownIt
from markdown_it.token import Token

from quoth import Claim, query
from quoth.model.base import Frozen
from quoth_server.rest.context import Answer, Id, Pinned, answer

router = APIRouter(tags=["Reading"])

_SHOWN = 100_000
_AROUND = 240

_MARKDOWN = MarkdownIt("js-default")
_BLANK_LINE = re.compile(r"\n\s*\n")
_SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)


class Piece(Frozen):
    """One step through a document: `open` or `close` the element `tag`, or add `text`.

    `href` is only ever a web or mail address. `start` is the first number of a list.
    """

    type: Literal["open", "close", "text"]
    tag: str | None = None
    text: str | None = None
    href: str | None = None
    start: int | None = None


class Rendered(Frozen):
    """A source whose text is cut short by `omitted` characters, and that text read as Markdown."""

    source: query.SourceVersion
    omitted: int
    pieces: list[Piece]


class Excerpt(Frozen):
    """A quote as its source has it, within its paragraph. An ellipsis marks a cut."""

    before: str
    quote: str
    after: str


@router.get("/source/rendered", response_model=Answer[Rendered])
def rendered(
    snapshot: Pinned, id: Annotated[str, Query(description="A receipt's `source_id`.")]
) -> Any:
    """A source's first 100,000 characters as Markdown. HTML stays text; an image becomes a link."""
    source = query.source(snapshot, id=id)
    text = source.text or ""
    result = Rendered(
        source=source.model_copy(update={"text": source.text and text[:_SHOWN]}),
        omitted=max(len(text) - _SHOWN, 0),
        pieces=list(_pieces(_MARKDOWN.parse(text[:_SHOWN]))),
    )
    return answer(snapshot, result)


@router.get("/excerpt", response_model=Answer[Excerpt | None])
def excerpt(snapshot: Pinned, id: Id) -> Any:
    """A claim's quote or span within its source's text, if it is there."""
    claim = snapshot.get(id)
    text = query.source(snapshot, id=claim.provenance.source_id).text
    if not text or not (span := _span(claim, text)):
        return answer(snapshot, None)
    start, end = span
    before = _BLANK_LINE.split(text[max(start - _AROUND - 1, 0) : start])[-1]
    after = _BLANK_LINE.split(text[end : end + _AROUND + 1])[0]
    found = Excerpt(
        before=before if len(before) <= _AROUND else f"…{before[1:]}",
        quote=text[start:end],
        after=after.rstrip() if len(after) <= _AROUND else f"{after[:-1]}…",
    )
    return answer(snapshot, found)


def _span(claim: Claim, text: str) -> tuple[int, int] | None:
    if claim.quote_match == "not_found":
        return None
    if claim.span or not claim.quote:
        return claim.span
    if (start := text.find(claim.quote)) >= 0:
        return start, start + len(claim.quote)
    found = re.search(r"\s+".join(map(re.escape, claim.quote.split())), text)
    return found.span() if found else None


def _pieces(tokens: Iterable[Token]) -> Iterator[Piece]:
    for token in tokens:
        if token.hidden:
            continue
        if token.type == "inline":
            yield from _pieces(token.children or ())
        elif token.nesting == 1:
            start = token.attrGet("start")
            yield Piece(type="open", tag=token.tag, href=_link(token, "href"), start=start)
        elif token.nesting == -1:
            yield Piece(type="close", tag=token.tag)
        elif token.type == "image":
            yield from _element("a", f"[image: {token.content}]", _link(token, "src"))
        elif token.type == "softbreak":
            yield Piece(type="text", text="\n")
        elif token.tag:
            yield from _element(
                "pre" if token.block and token.content else token.tag, token.content
            )
        elif token.content:
            yield Piece(type="text", text=token.content)


def _element(tag: str, text: str, href: str | None = None) -> Iterator[Piece]:
    yield Piece(type="open", tag=tag, href=href)
    if text:
        yield Piece(type="text", text=text)
    yield Piece(type="close", tag=tag)


def _link(token: Token, attribute: str) -> str | None:
    address = str(token.attrGet(attribute) or "")
    return address if _SAFE_LINK.match(address) else None
