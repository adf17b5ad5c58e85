"""Cuts a source's text into passages, and says what a model reads of a claim."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from quoth.search import lucene

LENGTH = 1_000
"""Characters in a passage: about what a small model reads at once."""

REACH = 200_000
"""Characters of a source that get vectors. The full-text index holds all of it."""

_STEM = 4
_NEAR = 80
_MATCHES = 2_000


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
    """The passage that holds a query's match, or else the first."""
    if (match := locate(text, query)) is None:
        return 0, end_of(text, 0)
    start, end = next(span for span in spans(text) if span[1] > match[0])
    return (start, end) if end >= match[1] else (match[0], max(end_of(text, match[0]), match[1]))


def locate(text: str, query: str) -> tuple[int, int] | None:
    """Where a text best fits a query: at a quoted phrase, else where its words lie closest."""
    phrases, rest = lucene.split(query)
    for phrase in phrases:
        words = r"\W*".join(map(_word, re.findall(r"[^\W_]+", phrase.lower())))
        if found := re.search(words or re.escape(phrase), text, re.IGNORECASE):
            return found.span()
    terms = list(dict.fromkeys(lucene.terms(rest)))[: lucene.TERMS]
    pattern = "|".join(f"({_word(term)})" for term in terms) or f"({re.escape(query.strip())})"
    matches = list(islice(re.finditer(pattern, text, re.IGNORECASE), _MATCHES))

    def cluster(index: int) -> list[re.Match[str]]:
        """The first match of each term, among those that closely follow this one."""
        end = matches[index].start() + _NEAR
        near = [match for match in matches[index : index + _NEAR] if match.start() < end]
        return list({match.lastindex: match for match in reversed(near)}.values())

    def fit(found: list[re.Match[str]]) -> tuple[int, int, int]:
        exact = sum(match[0].lower() in terms for match in found)
        return len(found), exact, min(m.start() for m in found) - max(m.start() for m in found)

    if not matches:
        return None
    best = max(map(cluster, range(len(matches))), key=fit)
    return min(match.start() for match in best), max(match.end() for match in best)


def _word(term: str) -> str:
    """A pattern for a word in any of the forms that the index would take for it, roughly."""
    if not term.isascii():
        return re.escape(term)
    stem = term[: max(len(term) - 3, _STEM)]
    return rf"(?<![a-z0-9]){re.escape(stem)}[a-z]{{0,{len(term) - len(stem) + 4}}}(?![a-z0-9])"


def claim_text(content: Mapping[str, Any]) -> str:
    """A claim as a sentence, followed by its quote and those of its fields that are text."""
    object = content.get("object")
    if object is not None and not isinstance(object, str):
        object = json.dumps(object, ensure_ascii=False)
    predicate = content["predicate"].replace("-", " ").replace("_", " ")
    parts = [f"{content['subject']} {predicate} {object or ''}".strip(), content.get("quote")]
    parts += [value for _, value in sorted(content.get("fields", {}).items())]
    return "\n".join(part[:LENGTH] for part in parts if isinstance(part, str))[: 2 * LENGTH]
