"""Where a quote stands in a source's text, and on which page."""

import re

PAGE_BREAK = "\f"
"""Stands between the pages of a paged document's text."""


def page_at(source: str, text: str, offset: int) -> int | None:
    """The page of an offset in the text of the named source, from 1. None if it has no pages."""
    if PAGE_BREAK in text or source.lower().endswith(".pdf"):
        return text.count(PAGE_BREAK, 0, offset) + 1
    return None


def find_quote(
    quote: str, text: str, start: int = 0, end: int | None = None
) -> tuple[int, int] | None:
    """The span where a quote first occurs as it is, or else with other white space."""
    end = len(text) if end is None else end
    if (at := text.find(quote, start, end)) >= 0:
        return at, at + len(quote)
    if not (words := quote.split()):
        return None
    found = re.compile(r"\s+".join(map(re.escape, words))).search(text, start, end)
    return found.span() if found else None
