"""Joins the answers for a document's parts, and places each quote in the whole text."""

import re
from collections.abc import Iterable, Iterator

from quoth.extract.method import Chunk, Findings
from quoth.format.encoding import canonical
from quoth.model.load import Rejected
from quoth.model.schema import Schema
from quoth.model.statement import Statement


def joined(answers: Iterable[tuple[Chunk, Findings]], text: str, schema: Schema) -> Findings:
    """The document's statements, each once, with spans that count from the start of its text."""
    kept: dict[object, Statement | Rejected] = {}
    for each in _placed(answers, text):
        key = len(kept) if isinstance(each, Rejected) else _identity(each, schema)
        earlier = kept.get(key)
        if earlier is None or (is_misquoted(earlier) and not is_misquoted(each)):
            kept[key] = each
    return list(kept.values())


def is_misquoted(placed: Statement | Rejected) -> bool:
    return isinstance(placed, Statement) and bool(placed.quote) and placed.span is None


def _placed(answers: Iterable[tuple[Chunk, Findings]], text: str) -> Iterator[Statement | Rejected]:
    for part, answer in answers:
        for each in answer:
            if isinstance(each, Rejected) or not (each.quote or each.span):
                yield each
            else:
                yield each.model_copy(update={"span": _span(each, part, text)})


def _span(statement: Statement, part: Chunk, text: str) -> tuple[int, int] | None:
    """The statement's own span if it holds the quote, else where the quote first occurs."""
    quote = statement.quote
    if statement.span:
        start, end = statement.span
        if not quote or part.text[start:end].split() == quote.split():
            return part.start + start, part.start + end
    assert quote
    # The part comes first: the same words may stand elsewhere in the document, about another thing.
    return _find(quote, text, part.start, part.start + len(part.text)) or (
        _find(quote, text, 0, len(text)) if part.count > 1 else None
    )


def _find(quote: str, text: str, start: int, end: int) -> tuple[int, int] | None:
    if (at := text.find(quote, start, end)) >= 0:
        return at, at + len(quote)
    if not (words := quote.split()):
        return None
    found = re.compile(r"\s+".join(map(re.escape, words))).search(text, start, end)
    return found.span() if found else None


def _identity(statement: Statement, schema: Schema) -> object:
    """Equal for statements that are one claim.

    A load refuses two statements for a slot that holds one. So where a document gives such a value
    twice, the first stands for both, whatever their quotes and fields.
    """
    s, declared = statement, schema.predicate(statement.predicate)
    saying = (s.kind, s.subject, s.predicate, _text(s.object), s.valid_from, s.valid_to, s.key)
    if s.key or (declared and declared.cardinality != "many"):
        return saying, s.name
    return saying, s.name, s.quote, s.span, _text(s.fields), s.rule, s.derived_from


def _text(value: object) -> str:
    try:
        return canonical(value) if value else repr(value)
    except ValueError:
        # The load rejects what JSON cannot hold.
        return repr(value)
