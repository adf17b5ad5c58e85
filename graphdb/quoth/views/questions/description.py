"""`describe`: what a graph holds, for a person or a model who is about to write a question."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from pydantic import JsonValue

from quoth.forwarding import forwarded
from quoth.ledger import Snapshot
from quoth.model.base import Frozen
from quoth.model.statement import Kinds
from quoth.model.times import ValidAt
from quoth.store import statements
from quoth.views.language.parser import parse
from quoth.views.language.tokens import written
from quoth.views.lens import Lens
from quoth.views.moving import Progress
from quoth.views.private import Ready, on_view
from quoth.views.questions.answers import moment_text, to_json
from quoth.views.questions.asking import Asking

_ASKING = Asking(limit=1_000_000, timeout=300)

_SHOWN = 60
"""The most labels, types, properties of one, and characters of an example that the text shows."""


class Property(Frozen):
    """A key, its Cypher type or types, how many have it, and one of its values."""

    name: str
    type: str
    count: int
    example: JsonValue


class Label(Frozen):
    """The nodes with one label. With no `name`, those that have none."""

    name: str | None
    count: int
    properties: tuple[Property, ...]


class Ends(Frozen):
    """How many relationships of a type lead from one label to another."""

    start: str | None
    end: str | None
    count: int


class RelationshipType(Frozen):
    """The relationships of one type."""

    name: str
    count: int
    properties: tuple[Property, ...]
    ends: tuple[Ends, ...]


class Description(Frozen):
    """The plain graph as of `commit`, commonest first. `str` gives it as text for a prompt.

    `valid_at` is as in an `Answer`.
    """

    commit: int
    nodes: int
    labels: tuple[Label, ...]
    types: tuple[RelationshipType, ...]
    examples: tuple[str, ...]
    valid_at: ValidAt | None = None

    def __str__(self) -> str:
        moment = moment_text(self.commit, self.valid_at)
        if not self.nodes:
            return f"The graph is empty as of {moment}."
        links = sum(each.count for each in self.types)
        lines = [f"As of {moment}. Nodes: {self.nodes:,}. Relationships: {links:,}."]
        lines += ["", "Nodes"]
        for label in self.labels[:_SHOWN]:
            lines += [f"  {_node(label.name)} {label.count:,}", *_listed(label.properties)]
        lines += _more(self.labels, "  ", "labels")
        lines += ["", "Relationships"] if self.types else []
        for type in self.types[:_SHOWN]:
            lines += [f"  {_pattern(type, ends)} {ends.count:,}" for ends in type.ends[:5]]
            lines += _more(type.ends, "  ", f"pairs of labels for {written(type.name)}", 5)
            lines += _listed(type.properties)
        lines += _more(self.types, "  ", "types")
        return "\n".join([*lines, "", "Examples", *(f"  {each}" for each in self.examples)])


@forwarded
def describe(
    snapshot: Snapshot,
    *,
    valid_at: ValidAt | None = None,
    kind: Kinds = "fact",
    read_only: bool = False,
    progress: Progress | None = None,
) -> Description:
    """The labels, types and properties that a question can use. It reads the whole view."""
    return on_view(snapshot, _describe, Lens.of(kind, valid_at), progress=progress)


def _describe(view: Ready) -> Description:
    def rows(name: str) -> list[list[Any]]:
        return _ASKING.answer(parse(statements.text(f"questions/describe/{name}")), view).rows

    of_labels, of_types = _properties(rows("labels")), _properties(rows("types"))
    # Every node has a name, so no property is commoner.
    labels = [Label(name=name, count=its[0].count, properties=its) for name, its in of_labels]
    totals: Counter[str] = Counter()
    pairs: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    for starts, type, ends, count in rows("ends"):
        totals[type] += count
        pairs[type].update(dict.fromkeys(product(starts or [None], ends or [None]), count))
    properties = dict(of_types)
    types = [
        RelationshipType(
            name=type,
            count=count,
            properties=properties.get(type, ()),
            ends=tuple(Ends(start=a, end=b, count=n) for (a, b), n in _commonest(pairs[type])),
        )
        for type, count in _commonest(totals)
    ]
    labels.sort(key=lambda label: (-label.count, label.name or ""))
    return Description(
        commit=view.commit,
        valid_at=view.valid_at,
        nodes=rows("nodes")[0][0],
        labels=tuple(labels),
        types=tuple(types),
        examples=tuple(_examples(labels, types)),
    )


def _commonest(counts: Counter[Any]) -> list[tuple[Any, int]]:
    return sorted(counts.items(), key=lambda each: (-each[1], str(each[0])))


def _properties(rows: Iterable[list[Any]]) -> list[tuple[Any, tuple[Property, ...]]]:
    found = defaultdict(list)
    for owner, name, types, count, example in rows:
        type = " | ".join(sorted({each.replace(" NOT NULL", "") for each in types}))
        found[owner].append(Property(name=name, type=type, count=count, example=_brief(example)))
    return [
        (owner, tuple(sorted(its, key=lambda each: (each.name != "name", -each.count, each.name))))
        for owner, its in found.items()
    ]


def _brief(value: Any) -> JsonValue:
    if isinstance(value, list):
        return [_brief(each) for each in value[:3]]
    if isinstance(value, str) and len(value) > _SHOWN:
        return value[: _SHOWN - 1] + "…"
    brief: JsonValue = to_json(value)
    return brief


def _examples(labels: list[Label], types: list[RelationshipType]) -> Iterator[str]:
    if labels:
        yield f"MATCH {_node(labels[0].name, 'n')} RETURN n LIMIT 10"
    if types:
        pattern = _pattern(types[0], types[0].ends[0], "a", "b")
        yield f"MATCH {pattern} RETURN a.name, count(b) AS total ORDER BY total DESC LIMIT 10"
        yield "MATCH path = ()-->() RETURN path LIMIT 25"


def _node(label: str | None, variable: str = "") -> str:
    return f"({variable}:{written(label)})" if label else f"({variable})"


def _pattern(type: RelationshipType, ends: Ends, start: str = "", end: str = "") -> str:
    return f"{_node(ends.start, start)}-[:{written(type.name)}]->{_node(ends.end, end)}"


def _listed(properties: Sequence[Property]) -> list[str]:
    lines = [
        f"    {written(each.name)}: {each.type}, on {each.count:,}, such as "
        + json.dumps(each.example, ensure_ascii=False)
        for each in properties[:_SHOWN]
    ]
    return lines + _more(properties, "    ", "properties")


def _more(things: Sequence[object], indent: str, noun: str, shown: int = _SHOWN) -> list[str]:
    return [f"{indent}and {len(things) - shown:,} more {noun}"] if len(things) > shown else []
