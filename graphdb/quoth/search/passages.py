"""Cuts a source's text into passages, and says what a model reads of a claim."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from quoth.search import lucene

LENGTH = 1_000
"""Characters in a passage: about what a small model reads at once."""

REACH = 200_000
"""Characters of a source that are cut into passages. The full-text index holds all of it."""

_STEM = 5


def end_of(text: str, start: int) -> int:
    """Where the passage that starts here ends: at a paragraph, a line or a word, if it can."""
    end = start + LENGTH
    if end >= len(text):
        return len(text)
    for gap in ("\n\n", "\n", " "):
        if (found := text.rfind(gap, start + LENGTH // 2, end)) >= 0:
            return found + len(gap)
    return end


def spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        end = end_of(text, start)
        yield start, end
        start = end


def best_span(text: str, query: str) -> tuple[int, int]:
    """The first of the passages that hold the most of a query's words."""
    stems = {term[:_STEM] for term in lucene.terms(query)} or {query.strip().lower()}

    def held(span: tuple[int, int]) -> int:
        passage = text[slice(*span)].lower()
        return sum(stem in passage for stem in stems)

    return max(spans(text), key=held, default=(0, 0))


def claim_text(content: Mapping[str, Any]) -> str:
    """A claim as a sentence, followed by its quote and those of its fields that are text."""
    object = content.get("object")
    if object is not None and not isinstance(object, str):
        object = json.dumps(object, ensure_ascii=False)
    predicate = content["predicate"].replace("-", " ").replace("_", " ")
    parts = [f"{content['subject']} {predicate} {object or ''}".strip(), content.get("quote")]
    parts += [value for _, value in sorted(content.get("fields", {}).items())]
    return "\n".join(part[:LENGTH] for part in parts if isinstance(part, str))[: 2 * LENGTH]
