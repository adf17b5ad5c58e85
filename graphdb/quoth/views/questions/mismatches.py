"""Refuses a question that cannot mean what it says, given the values that the view holds.

Cypher raises no error when text is compared with a number, or when "9" sorts after "10". The user
did not choose the plain graph's types, so such an answer would be wrong with nothing to show it.

A view's manifest lists every sort that a key has held, on any element, since the view was built.
That clears most questions at no cost. For the rest, the values themselves are counted, so that the
outcome depends on the snapshot alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple, get_args

from quoth.format.encoding import Document, shown
from quoth.model.errors import InvalidQuestion
from quoth.views import sorts
from quoth.views.language.faults import pointing
from quoth.views.language.tokens import written
from quoth.views.language.tree import Question
from quoth.views.plain import NAME
from quoth.views.private import Ready
from quoth.views.questions.comparisons import Given, Listed, PropertyUse, PropertyValue, Value

_TEXTS = ("text", "digits", "day", "blank")
_WORDS = {
    "text": ("text", "text"),
    "number": ("numbers", "a number"),
    "boolean": ("true or false", "true or false"),
    "date": ("dates", "a date"),
    "datetime": ("dates with times", "a date with a time"),
    "list": ("lists", "a list"),
}
_CONVERSIONS = {
    "text": "toString",
    "number": "toFloat",
    "boolean": "toBoolean",
    "date": "date",
    "datetime": "datetime",
}
_RETYPE = "or load it with a schema that gives it a type"


class _Values(NamedTuple):
    """Values of one sort. `shape` is that of a number held as text, with 0 for each digit."""

    sort: str
    shape: str = ""
    number: int = 1
    example: str = ""


_Holdings = Callable[[PropertyValue], list[_Values]]


def check(question: Question, uses: Iterable[PropertyUse], view: Ready) -> None:
    """Raise `InvalidQuestion`, with the remedy, at the first use that cannot work as meant."""
    ever = view.names().sorts

    def possible(held: PropertyValue) -> list[_Values]:
        noted = partial(sorts.entry, key=held.key, item=held.item)
        return [_Values(sort) for sort in get_args(sorts.Sort) if noted(sort) in ever]

    def present(held: PropertyValue) -> list[_Values]:
        if _is_name(held):
            return [_Values("text")]
        return _counted(view, held) if possible(held) else []

    for use in uses:
        if _suspect(use, present if _is_name(use.held) else possible) and (
            fault := _mismatch(use, present) or _misordered(use, present)
        ):
            raise InvalidQuestion(pointing(fault, question.text, use.offset))


def _is_name(held: PropertyValue) -> bool:
    return held.key == NAME and not held.owner.links and not held.item


def _suspect(use: PropertyUse, possible: _Holdings) -> bool:
    """Whether some of the sorts that the properties have held would make a fault."""
    mine = {values.sort for values in possible(use.held)}
    if use.act != "equate" and not mine.isdisjoint(("digits", "day")):
        return True
    if use.act not in ("equate", "range") or not mine:
        return False
    theirs = {_broad(each.sort) for other in use.others for each in _values(other, possible)}
    return bool(theirs) and len(theirs | set(map(_broad, mine))) > 1


def _mismatch(use: PropertyUse, holdings: _Holdings) -> str | None:
    others = [_values(other, holdings) for other in use.others]
    if use.act not in ("equate", "range") or not others or not all(others):
        return None
    mine = [_broad(values.sort) for values in holdings(use.held)]
    theirs = [_broad(values.sort) for some in others for values in some]
    if not mine or not set(mine).isdisjoint(theirs):
        return None
    held, other, key = mine[0], theirs[0], written(use.held.key)
    if held == "list":
        advice = (
            "PropertyUse IN or any() on it, or give the predicate the cardinality one in a schema"
        )
    elif other == "list":
        advice = "PropertyUse IN to test for one of several values"
    elif held == "text":
        advice = f"Convert it with {_CONVERSIONS[other]}(), {_RETYPE}"
    else:
        advice = f"Give {_WORDS[held][1]}, or convert the other side with {_CONVERSIONS[held]}()"
    if _is_name(use.held):
        advice = "A name is always text, so put it in quotes"
    return (
        f"The property {key} holds {'lists of ' * use.held.item}{_WORDS[held][0]}, and is compared "
        f"with {_WORDS[other][1]}, which never matches. {advice}"
    )


def _misordered(use: PropertyUse, holdings: _Holdings) -> str | None:
    if use.act == "equate":
        return None
    held, key = holdings(use.held), written(use.held.key)
    counts: Counter[str] = Counter()
    for values in held:
        counts[values.sort] += values.number
    examples = {values.sort: shown(values.example) for values in reversed(held)}
    others = [values for other in use.others for values in _values(other, holdings)]
    dated = counts["date"] or counts["datetime"]
    if use.act in ("order", "range") and counts["day"] > (0 if dated else counts["text"]):
        return (
            f"The property {key} holds dates as text, such as {examples['day']}, which does not "
            "sort by time. Load them as dates, or use toString() to sort them as text"
        )
    # A few titles such as "1984" do not make the rest numbers.
    if counts["digits"] <= (0 if counts["number"] else counts["text"]):
        return None
    if use.act == "join" and not any(each.sort in ("number", "digits") for each in others):
        return None
    shapes = {values.shape for values in (*held, *others)}
    adds = use.act in ("join", "calculate")
    if not adds and len(shapes) == 1 and "-" not in shapes.pop():
        return None
    harm = "cannot be added up" if adds else 'sorts "10" before "9"'
    return (
        f"The property {key} holds numbers as text, such as {examples['digits']}, which {harm}. "
        f"Convert it with toFloat(), {_RETYPE}. If text is meant, use toString()"
    )


def _broad(sort: str) -> str:
    return "text" if sort in _TEXTS else sort


def _values(value: Value, holdings: _Holdings) -> list[_Values]:
    """What the other side may be. It is empty if that is not known."""
    if isinstance(value, PropertyValue):
        return [_Values("text")] if _is_name(value) else holdings(value)
    if isinstance(value, Given):
        return [_Values(value.sort, re.sub("[0-9]", "0", value.text or ""))]
    return [_Values("list")] if isinstance(value, Listed) else []


def _counted(view: Ready, held: PropertyValue) -> list[_Values]:
    """The values that the elements hold now, commonest first."""
    if view.manifest is None:
        return []
    asked = {"key": held.key, "links": held.owner.links, "items": held.item}
    kept = _kept(view.manifest.key, view.manifest.seals[-1].stamp, *asked.values())
    if not kept:
        prefix = f"{view.manifest.id}/"
        kept.append(view.reader.rows("questions/sorts", prefix=prefix, **asked, **sorts.PATTERNS))
    return [
        _Values(row["sort"], row["shape"], row["number"], row["example"])
        for row in kept[0]
        if not held.owner.names or not held.owner.names.isdisjoint(row["names"])
    ]


@lru_cache(maxsize=256)
def _kept(view: str, stamp: str, *asked: object) -> list[list[Document]]:
    """A place to keep a count, which stays the same for as long as the view's stamp does."""
    return []
