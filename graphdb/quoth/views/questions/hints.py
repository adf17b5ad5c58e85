"""Says where a question that is good Cypher may not ask what the user meant."""

from collections.abc import Collection, Iterator
from datetime import datetime
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

from quoth.beliefs.gathering import Gatherer
from quoth.format.encoding import shown
from quoth.model.statement import IS_A
from quoth.views import layout, unfounded
from quoth.views.language.periods import reads_period
from quoth.views.language.tokens import written
from quoth.views.language.tree import Part, Question
from quoth.views.manifests import Vocabulary
from quoth.views.private import Ready
from quoth.views.questions.comparisons import Comparisons
from quoth.views.questions.disputes import reads_of

_MOST = 5
_LOOKED_UP = 100
_AROUND, _LONGEST_NAME = 1_000, 200
_NEAR, _NAME_NEAR, _VERY_NEAR = 0.7, 0.8, 0.85

ONE_MOMENT = "The question saw what was valid at one moment. For every period, use --valid-at any."

_OWN_KEYS = ("name", "valid_from", "valid_to", *layout.HIDDEN)
"""Keys that any plain graph may have."""


def hints(
    question: Question, compared: Comparisons, view: Ready, rows: list[list[Any]]
) -> list[str]:
    """Rules to run again, and names that the graph lacks or spells otherwise."""
    known, empty = view.names(), _looks_empty(rows)
    mentions = list(dict.fromkeys(_mentions(question.root)))
    found = _unknown(mentions, known, empty)
    if empty and view.manifest:
        labels = [name for name, what in mentions if what == "label"]
        found = chain(_renamed(compared.names_sought()[:_LOOKED_UP], labels, view), found)
    if isinstance(view.valid_at, datetime) and (empty or reads_period(question)):
        found = chain(found, [ONE_MOMENT])
    found = chain(_rules_to_run(question, known), found)
    return list(islice(dict.fromkeys(found), _MOST))


def _rules_to_run(question: Question, known: Vocabulary) -> Iterator[str]:
    """Name the rules whose conclusions the question would have read, had they kept their inputs."""
    rules = set()
    for each in unfounded.parsed(known.unfounded):
        name, reads = layout.plain_name(each.kind, each.predicate), reads_of(question)
        signs = {
            layout.LINK,
            layout.PROPERTY,
            layout.LINK + name,
            layout.PROPERTY + layout.key(name),
        }
        is_label = each.predicate == IS_A and any(read[0] == layout.LABEL for read in reads)
        if is_label or signs & reads:
            rules.add(each.rule)
    if rules:
        yield (
            "Some derived facts are left out: their inputs are no longer believed. They may "
            f"follow otherwise, so run these rules again: {', '.join(map(shown, sorted(rules)))}."
        )


def _looks_empty(rows: list[list[Any]]) -> bool:
    """Whether an answer has no rows, or a column of nothing but nulls, zeros or empty lists."""
    return not rows or any(not any(row[index] for row in rows) for index in range(len(rows[0])))


def _unknown(mentions: list[tuple[str, str]], known: Vocabulary, empty: bool) -> Iterator[str]:
    """An answer that has rows may well name something absent, so it gets only the likely slips."""
    having = {
        "label": known.labels,
        "relationship type": known.types,
        "property": known.keys | {"name"},
    }
    for name, what in mentions[:_LOOKED_UP]:
        # In an expression, `x:A` may test a node or a relationship.
        names = known.labels | known.types if what == "label or type" else having[what]
        if name in names or (what == "property" and name in _OWN_KEYS):
            continue
        if other := next((each for each in having if name in having[each]), None):
            advice = f" It is a {other}."
        elif near := _nearest(name, names, _NEAR if empty else _VERY_NEAR):
            advice = f" Did you mean {written(near)}?"
        elif not empty:
            continue
        elif what == "label" and not names:
            advice = " It has no labels: they come from is-a claims."
        else:
            advice = ""
        yield f"The graph has no {what} {written(name)}.{advice}"


def _renamed(names: list[str], labels: list[str], view: Ready) -> Iterator[str]:
    """The plain graph has only canonical names, and a `name` claim can replace even those."""
    meanings = Gatherer(view.reader).meanings([*names, *labels])
    for name in (*names, *labels):
        if (canonical := meanings.canonical(name)) != name:
            yield f"{shown(name)} is an alias of {shown(canonical)}, which the graph uses instead."
    for entity, called, namesakes in view.look_up(map(meanings.canonical, names)):
        if called is not None and not namesakes:
            yield (
                f"The entity {shown(entity)} has the name {shown(called)}. Match it by that name, "
                f"or by {layout.ENTITY}."
            )
    for name in islice((name for name in names if meanings.canonical(name) == name), _MOST):
        if near := _near_name(name, view):
            yield f"No node has the name {shown(name)}. Did you mean {shown(near)}?"


def _near_name(name: str, view: Ready) -> str | None:
    """The likeliest name of a node, unless some node has this very name."""
    if view.manifest is None or len(name) > _LONGEST_NAME:
        return None
    id = view.manifest.id
    asked = {"prefix": f"{id}/", "key": layout.node_key(id, name), "text": name, "limit": _AROUND}
    (row,) = view.reader.rows("questions/names_like", **asked)
    return None if row["exact"] else _nearest(name, row["names"], _NAME_NEAR)


def _mentions(root: Part) -> Iterator[tuple[str, str]]:
    whats = {"node": "label", "relationship": "relationship type", "has_labels": "label or type"}
    elements = {part.bound for part in root.find("node", "relationship")}
    for part in root.walk():
        for labels in part.all("labels"):
            yield from ((label.name, whats[part.kind]) for label in labels.all("label"))
        if part.kind in ("node", "relationship"):
            yield from ((key.name, "property") for map in part.all("map") for key in map.all("key"))
        elif part.kind == "property" and (base := part.one("variable")) and base.name in elements:
            yield part.name, "property"


def _nearest(name: str, names: Collection[str], cutoff: float) -> str | None:
    """The likeliest of the names, whatever their letter case and separators."""
    folded = {_folded(each): each for each in sorted(names)}
    close = get_close_matches(_folded(name), folded, 1, cutoff)
    return folded[close[0]] if close else None


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
