"""Finds the best matches that are current and pass the filters, however many outrank them."""

import json
from collections.abc import Collection, Mapping, Sequence
from math import log
from typing import Any, Literal, NamedTuple

from quoth.format import nodes
from quoth.ledger import Reader, chosen_kinds
from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth.search import lucene

Scalar = str | int | float | bool

COMMON = 1_000
"""A word with this many matches in a graph is common. Counting stops there."""

_WIDENING = 16
_LEAST_WINDOW = 200


class Term(NamedTuple):
    """A word or phrase, and how many of the graph's claims and sources hold it, up to `COMMON`."""

    text: str
    matches: int

    @property
    def weight(self) -> float:
        """Its inverse document frequency."""
        return log(1 + COMMON / self.matches)


class Match(NamedTuple):
    """`start` is where the matching passage of a source begins, if the match was on one."""

    type: Literal["claim", "source"]
    id: str
    score: float
    start: int | None


class Matches(NamedTuple):
    """`seen` counts matches before filtering. `used` says whether the graph has any uses."""

    matches: list[Match]
    seen: int
    used: bool


class Filters:
    def __init__(
        self,
        only: str | None,
        kind: str | Collection[str] | None,
        source: str | None,
        fields: Mapping[str, Scalar] | None,
    ) -> None:
        if only not in (None, "claims", "sources"):
            raise InvalidInput('A search can be only of "claims" or only of "sources".')
        if only == "sources" and (kind or fields):
            raise InvalidInput("Sources have no kind and no fields. Leave out those filters.")
        kinds = chosen_kinds(kind)
        if "system" in kinds:
            raise InvalidInput("System claims are not searched. List them with `quoth claims`.")
        limits.check("A search", len(fields or ()), 100, "field filters")
        self.scope = lucene.SOURCES if only == "sources" else lucene.Scope(kinds if kind else None)
        self.fields = {name: _as_text(value) for name, value in (fields or {}).items()}
        self.parameters: dict[str, Any] = {
            "claims": only != "sources",
            "sources": only != "claims" and not kind and not fields,
            "kinds": kinds,
            "source": source,
            "withdrawn": [],
            "fields": [
                [name, text, _as_number(text), json.dumps(name, ensure_ascii=False) + ":"]
                for name, text in self.fields.items()
            ],
        }

    def leave_out(self, sources: Sequence[str]) -> None:
        """Pass over the texts of the sources with these ids."""
        self.parameters["withdrawn"] = list(sources)

    def fits(self, properties: Mapping[str, Any]) -> bool:
        """Whether each field of a claim is the value asked for, or a list that holds it."""
        return self.fits_fields(nodes.claim_content(properties).get("fields", {}))

    def fits_fields(self, held: Mapping[str, Any]) -> bool:
        return all(
            name in held and text in map(_as_text, _items(held[name]))
            for name, text in self.fields.items()
        )


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _as_number(text: str) -> float | None:
    # Cypher and JSON write very large and very small numbers differently.
    try:
        return float(text)
    except ValueError:
        return None


def filtered(
    reader: Reader, selection: str, filters: Filters, limit: int, **search: Any
) -> Matches:
    """Up to `limit` matches among the first `window` of a selection."""
    most = search["window"] if filters.fields else limit
    wanted = {**filters.parameters, **search, "limit": most}
    (row,) = reader.rows(f"search/filter:{selection}", search=wanted)
    passed = [each for each in row["matches"] if not filters.fields or filters.fits(each[4])]
    return Matches([Match(*each[:4]) for each in passed[:limit]], row["seen"], row["used"])


def widening(
    reader: Reader, selection: str, filters: Filters, limit: int, **search: Any
) -> Matches:
    """Look ever further down a selection, until it gives `limit` matches or has no more."""
    window = max(4 * limit, _LEAST_WINDOW)
    while True:
        found = filtered(reader, selection, filters, limit, window=window, **search)
        if len(found.matches) == limit or found.seen < window:
            return found
        window *= _WIDENING


def counted(
    reader: Reader, words: Sequence[str], scope: lucene.Scope, among: Sequence[Term] = ()
) -> list[Term]:
    """The words that the graph holds, with their counts. With `among`, only beside one of those."""
    groups = [[term.text for term in among]] if among else []
    queries = {lucene.query(reader.graph, scope, [word], *groups): word for word in words}
    counts, unsure, limit = dict[str, int](), list(queries), COMMON
    while unsure:
        rows = reader.rows("search/frequencies", count={"queries": unsure, "limit": limit})
        counts |= {queries[row["query"]]: min(row["own"], COMMON) for row in rows}
        unsure = [row["query"] for row in rows if row["own"] < COMMON and row["seen"] == limit]
        limit *= _WIDENING
    return [Term(word, counts[word]) for word in words if counts[word]]


def by_terms(
    reader: Reader, terms: Sequence[Term], filters: Filters, limit: int, among: Sequence[Term] = ()
) -> Matches:
    """The best matches of the terms. With `among`, only those that hold one of these too."""
    needed = [term.text for term in among]

    def query(term: Term) -> str:
        groups = [needed] if among and term not in among else []
        return lucene.query(reader.graph, filters.scope, [term.text], *groups)

    asked = [
        {"query": query(term), "stem": lucene.stem(term.text), "weight": term.weight}
        for term in terms
    ]
    return widening(reader, "search/words", filters, limit, terms=asked)


def by_text(reader: Reader, text: str, filters: Filters, limit: int) -> Matches:
    """The best matches. Those with only common words are read if the others are too few."""
    if not (words := lucene.sought(text)):
        return widening(reader, "search/literal", filters, limit, query=lucene.pattern(text))
    terms = counted(reader, words, filters.scope)
    rare = [term for term in terms if term.matches < COMMON]
    found = by_terms(reader, terms, filters, limit, among=rare)
    if len(found.matches) < limit and 0 < len(rare) < len(terms):
        return by_terms(reader, terms, filters, limit)
    return found
