"""Turns what a user typed into Lucene queries. Quotation marks are its only syntax."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

FIELDS = (
    *("subject", "predicate", "object", "quote", "name"),
    *("text", "title", "summary", "description"),
)

STOP_WORDS = frozenset(
    {
        *("a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is"),
        *("it", "no", "not", "of", "on", "or", "such", "that", "the", "their", "then", "there"),
        *("these", "they", "this", "to", "was", "will", "with"),
    }
)
"""What the index's `english` analyzer leaves out."""

TERMS = 100
"""Lucene takes 1,024 clauses, and each term is sought in every field."""

# Lucene makes a term of each character in the scripts that are written without spaces.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_TERM = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_PHRASE = re.compile(r'(?<!\S)["“]([^"“”]+)["”](?!\w)')
_PART = re.compile(rf"\d+(?:[.,]\d+)+|[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:['’][^\W_]+)*")
_EDGES = re.compile(r"^\W+|\W+$")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?:ing|ion|ed|er|or|e|i|y){1,2}s?|(?<!s)s)$")
_SYMBOL = re.compile(r"([^\w\x80-\U0010ffff])")


def terms(text: str) -> list[str]:
    """About the terms that the analyzer will make of a text, before stemming."""
    found = _TERM.findall(_POSSESSIVE.sub("", text.lower()))
    return [term for term in found if term not in STOP_WORDS]


def split(text: str) -> tuple[list[str], str]:
    """The phrases that a text puts in double quotation marks, and the rest of it."""
    return list(dict.fromkeys(_PHRASE.findall(text))), _PHRASE.sub(" ", text)


def phrase(text: str) -> str:
    """A text as a user would type it, to have it sought as one."""
    return '"' + re.sub('["“”]', " ", text) + '"'


def sought(text: str, room: int = TERMS) -> list[str]:
    """The quoted phrases and the words of a text, as many as there is `room` for, in terms.

    A joined word, such as checkout-api or expired.cert, is sought by its parts and also whole.
    """
    found: dict[str, int] = {}
    phrases, text = split(text.lower())
    for phrase in filter(terms, phrases):
        if _cost(phrase) < (room - sum(found.values())) // 2:
            found[" ".join(phrase.split())] = _cost(phrase)
        else:
            text += f" {phrase}"
    room -= sum(found.values())
    for word in text.split():
        for each in (*_PART.findall(word), _EDGES.sub("", word)):
            if each not in found and terms(each) and (cost := _cost(each)) <= room:
                found[each] = cost
                room -= cost
    return list(found)


def sought_whole(names: Sequence[str], room: int) -> list[str]:
    """The first of some names, each as a phrase, that together take at most so many terms."""
    found = []
    for name in filter(terms, dict.fromkeys(name.lower() for name in names)):
        if (cost := _cost(name)) <= room:
            found.append(name)
            room -= cost
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The start that a word's forms share, roughly: owns, owned and owner give "own"."""
    return _ENDING.sub("", _POSSESSIVE.sub("", word))


class Scope(NamedTuple):
    """Where a query looks. This only narrows the matches: the caller must filter them."""

    kinds: Sequence[str] | None = None
    fields: Sequence[str] = FIELDS


SOURCES = Scope(fields=("name", "text"))


def query(graph: str, scope: Scope, *groups: Sequence[str]) -> str:
    """A query for what holds a word or phrase from each group."""
    either = (" ".join(f'"{_escaped(each)}"' for each in group) for group in groups)
    anywhere = (" ".join(f"{field}:({words})" for field in scope.fields) for words in either)
    of_kind = f"+kind:({' '.join(scope.kinds)})^0" if scope.kinds else "-kind:system"
    return " ".join([f'+graph:"{_escaped(graph)}"^0', of_kind, *(f"+({it})" for it in anywhere)])


def _cost(text: str) -> int:
    # The analyzer also makes a term of each emoji.
    return len(terms(text)) + sum(not c.isascii() and not c.isalnum() for c in text)


def pattern(text: str) -> str:
    """A Java regular expression for texts that hold this one: as whole words, in the same case."""
    text = text.strip()
    if quoted := _PHRASE.fullmatch(text):
        text = quoted[1].strip() or text
    before, after = (r"\b" if end.isalnum() else "" for end in (text[0], text[-1]))
    return "(?s).*" + before + _escaped(text) + after + ".*"


def _escaped(text: str) -> str:
    return _SYMBOL.sub(r"\\\1", text)
