"""Looks for a quote in its source's text."""

from collections.abc import Sequence
from functools import lru_cache

from quoth.model.claim import QuoteMatch


def match(text: str | None, quote: str | None, span: Sequence[int] | None) -> QuoteMatch | None:
    """How well a quote matches: at its span if it has one, else anywhere. None if unknowable."""
    if text is None or (quote is None and span is None):
        return None
    if span is not None:
        start, end = span
        if end > len(text):
            return "not_found"
        if quote is None or quote == text[start:end]:
            return "exact"
        return "whitespace" if quote.split() == text[start:end].split() else "not_found"
    assert quote is not None
    if quote in text:
        return "exact"
    return "whitespace" if " ".join(quote.split()) in _squeezed(text) else "not_found"


@lru_cache(maxsize=2)
def _squeezed(text: str) -> str:
    return " ".join(text.split())
