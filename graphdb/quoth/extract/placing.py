"""Joins the answers for a document's chunks, and places each quote in the whole text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from quoth.extract.chunks import Chunk
from quoth.extract.method import Findings
from quoth.format.encoding import canonical
from quoth.model.load import Rejected
from quoth.model.pages import find_quote
from quoth.model.schema import Schema
from quoth.model.statement import Statement

MISQUOTED = "misquoted"
"""The code of a statement that is rejected because its quote is not in the text."""


def joined(
    answers: Iterable[tuple[Chunk, Findings]],
    text: str,
    schema: Schema,
    meaning: Callable[[str], str] = str,
) -> Findings:
    """The document's statements, each once, with spans that count from the start of its text.

    `meaning` gives the name that a spelling is an alias of.
    """
    kept: dict[object, Statement | Rejected] = {}
    for each in _placed(answers, text):
        key = len(kept) if isinstance(each, Rejected) else _identity(each, schema)
        earlier = kept.get(key)
        if earlier is None or (is_misquoted(earlier) and not is_misquoted(each)):
            kept[key] = each
    return _without_respellings(list(kept.values()), schema, meaning)


def is_misquoted(placed: Statement | Rejected) -> bool:
    if isinstance(placed, Rejected):
        return placed.code == MISQUOTED
    return bool(placed.quote) and placed.span is None


def _without_respellings(
    findings: Findings, schema: Schema, meaning: Callable[[str], str]
) -> Findings:
    """Where a slot holds one entity, keep the first spelling of it: a load would reject both.

    A statement with no object gives way to one that has one.
    """
    slots: dict[object, list[Statement]] = defaultdict(list)
    for s in findings:
        if isinstance(s, Statement) and not (s.key or s.name):
            declared = schema.predicate(s.predicate)
            if declared and declared.cardinality != "many" and declared.object == "entity":
                slots[s.kind, s.subject, s.predicate, s.valid_from, s.valid_to].append(s)
    repeated: set[int] = set()
    for rivals in (each for each in slots.values() if len(each) > 1):
        seen: set[str] = set()
        for s in rivals:
            spellings = [s.object, meaning(s.object)] if isinstance(s.object, str) else []
            folded = {" ".join(name.casefold().split()) for name in spellings}
            if s.object is None or folded & seen:
                repeated.add(id(s))
            seen |= folded
    return [each for each in findings if id(each) not in repeated]


def _placed(answers: Iterable[tuple[Chunk, Findings]], text: str) -> Iterator[Statement | Rejected]:
    for chunk, answer in answers:
        for each in answer:
            if isinstance(each, Rejected) or not (each.quote or each.span):
                yield each
            else:
                yield each.model_copy(update={"span": _span(each, chunk, text)})


def _span(statement: Statement, chunk: Chunk, text: str) -> tuple[int, int] | None:
    """The statement's own span if it holds the quote, else where the quote first occurs."""
    quote = statement.quote
    if statement.span:
        start, end = statement.span
        if not quote or chunk.text[start:end].split() == quote.split():
            return chunk.start + start, chunk.start + end
    assert quote
    # The chunk comes first: the same words may stand elsewhere in the text, about another thing.
    return find_quote(quote, text, chunk.start, chunk.start + len(chunk.text)) or (
        find_quote(quote, text, 0, len(text)) if chunk.count > 1 else None
    )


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
