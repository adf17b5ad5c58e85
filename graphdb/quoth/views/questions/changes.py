"""Compares two answers to one question. Rows count by what they show, never by their receipts."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from quoth.beliefs.evidence import comparable
from quoth.views.language.tree import Question
from quoth.views.questions.answers import Answer, Node, Path, Relationship, RowChange

_SUMS = ("sum", "avg", "stdev", "stdevp")
_SUM_DIGITS = 12


class RowKeys:
    """Gives equal keys to rows that show the same.

    Neo4j meets a view's nodes in any order, and that may differ between two views of equal
    beliefs. So the order of a list counts only if the question settles it, and so do the last
    digits of a fraction only if the question adds none up.
    """

    def __init__(self, question: Question) -> None:
        root = question.root
        called = {part.name for part in root.find("function", "subquery")}
        last = {id(branch.children[-1]) for branch in root.children}
        sorts = any(
            each.one("order") for each in root.find("with", "return") if id(each) not in last
        )
        gathers = "collect" in called and not sorts
        lists = not called.isdisjoint(("labels", "keys")) or any(root.find("comprehension"))
        self._unordered, self._rounded = gathers or lists, not called.isdisjoint(_SUMS)

    def __call__(self, row: list[Any]) -> Hashable:
        return tuple(map(self._key, row))

    def _key(self, value: Any) -> Hashable:
        match value:
            case bool():
                return bool, value
            case float() if math.isnan(value):
                return float, "NaN"
            case float() if self._rounded:
                return float(f"{value:.{_SUM_DIGITS}g}")
            case list() if self._unordered:
                return list, frozenset(Counter(map(self._key, value)).items())
            case list():
                return list, *map(self._key, value)
            case dict():
                return frozenset((name, self._key(each)) for name, each in value.items())
            case Node():
                return Node, value.entity, value.labels, self._key(value.properties)
            case Relationship():
                return Relationship, value.start, value.type, value.end, self._key(value.properties)
            case Path():
                return Path, *map(self._key, (*value.nodes, *value.relationships))
        scalar: Hashable = value
        return scalar


def changed_rows(question: Question, before: Answer, after: Answer) -> Answer:
    """The rows that only `before` has, and then those that only `after` has. Repeats count.

    Each row keeps the receipts that it has in its own answer.
    """
    key = RowKeys(question)
    places: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, answer in enumerate((before, after)):
        for index, row in enumerate(answer.rows):
            places[key(row)][side].append(index)
    removed = sorted(i for old, new in places.values() for i in _surplus(before, old, after, new))
    added = sorted(i for old, new in places.values() for i in _surplus(after, new, before, old))

    def chosen(name: str) -> list[Any]:
        old, new = getattr(before, name), getattr(after, name)
        return [old[index] for index in removed if old] + [new[index] for index in added if new]

    parts: dict[str, Any] = {
        name: chosen(name) for name in ("rows", "claims", "complete", "disputed", "rivals")
    }
    receipts = before.receipts | after.receipts
    change: list[RowChange] = ["removed" for _ in removed]
    change += ["added" for _ in added]
    return replace(
        after,
        **parts,
        since=before.commit,
        change=change,
        receipts={id: receipts[id] for ids in parts["claims"] + parts["rivals"] for id in ids},
    )


def _surplus(answer: Answer, own: list[int], other: Answer, others: list[int]) -> list[int]:
    """The copies of a row that one answer has beyond the number that the other has.

    With receipts, it chooses the copies that share the fewest claims with the other answer's.
    """
    if len(own) <= len(others):
        return []
    if others and answer.why:
        known = set().union(*(_said(other, index) for index in others))
        own = sorted(own, key=lambda index: len(_said(answer, index) - known))
    return own[len(others) :]


def _said(answer: Answer, index: int) -> set[Hashable]:
    claims = (answer.receipts[id] for id in answer.claims[index])
    return {(claim.subject, claim.predicate, comparable(claim.object)) for claim in claims}
