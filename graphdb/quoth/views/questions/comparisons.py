"""Finds what a question compares its properties with, and where that cannot work as meant.

Cypher raises no error when text is compared with a number, or a list with one value: the test is
just never true. The user did not choose the plain graph's types, so quoth points such tests out.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, get_args

from quoth.views.language.tokens import written
from quoth.views.language.tree import Part, Question, aliases
from quoth.views.manifests import Vocabulary
from quoth.views.plain import NAME
from quoth.views.sorts import Sort, entry, sort_of

_WORDS: dict[Sort, tuple[str, str]] = {
    "text": ("text", "text"),
    "digits": ("text", "text"),
    "number": ("numbers", "a number"),
    "boolean": ("true or false", "true or false"),
    "date": ("dates", "a date"),
    "datetime": ("dates with times", "a date with a time"),
    "list": ("lists", "a list"),
}
_CLOCKS: dict[str, Sort] = {"date": "date", "datetime": "datetime"}


class Comparisons:
    """It goes by variables' names, and passes over whatever it cannot tell from the text alone."""

    def __init__(self, question: Question, parameters: Mapping[str, Any]) -> None:
        self._question, self._parameters, root = question, parameters, question.root
        self._elements = {part.bound for part in root.find("node", "relationship")} - aliases(root)
        self._aliased: dict[str | None, list[Part]] = {}
        for binder in root.find("item", "unwind", "loop"):
            for binding in binder.all("binding"):
                value = binder.children[0] if binder.kind == "item" else binder
                self._aliased.setdefault(binding.name, []).append(value)
        self._tests = list(self._find_tests())

    def names_sought(self) -> list[str]:
        """The texts that some node's `name` is tested to equal."""
        tests = (other for key, sign, other in self._tests if key == NAME and sign in ("=", "IN"))
        values = (self._value(other) for other in tests)
        flat = (each for one in values for each in (one if isinstance(one, list) else [one]))
        return [each for each in flat if isinstance(each, str)]

    def hints(self, known: Vocabulary) -> Iterator[str]:
        def held(key: str) -> list[Sort]:
            found = [sort for sort in get_args(Sort) if entry(sort, key) in known.sorts]
            return ["text"] if key == NAME else found

        ordered = [self._key(part) for part in self._ordered()]
        for key, sign, other in self._tests:
            other_key = self._key(other)
            theirs = held(other_key) if other_key and sign != "IN" else self._sorts(other, sign)
            if not held(key) or not theirs:
                continue
            if {_WORDS[sort] for sort in held(key)}.isdisjoint(_WORDS[sort] for sort in theirs):
                yield _mismatch(key, held(key)[0], theirs[0])
            elif sign in ("<", "<=", ">", ">="):
                ordered.append(key)
        for each in filter(None, ordered):
            if held(each) == ["digits"]:
                yield (
                    f'The property {written(each)} holds numbers as text, so "10" comes before '
                    '"9". Use toFloat(), or give it a type in a schema.'
                )

    def _find_tests(self) -> Iterator[tuple[str, str, Part]]:
        """Each property that is compared, with the operator and the other side."""
        for part in self._question.root.find("comparison", "node", "relationship"):
            for map in part.all("map") if part.kind != "comparison" else ():
                for named, value in zip(map.children[::2], map.children[1::2], strict=True):
                    yield named.name, "=", value
            for left, right in pairwise(part.children if part.kind == "comparison" else ()):
                sign = self._question.bare[left.end : right.start].strip().upper()
                if key := self._key(left):
                    yield key, sign, right
                elif sign != "IN" and (key := self._key(right)):
                    yield key, sign, left

    def _ordered(self) -> Iterator[Part]:
        for part in self._question.root.find("order", "function"):
            if part.kind == "order" or part.name in ("min", "max"):
                yield from part.children

    def _key(self, part: Part) -> str | None:
        """The property that an expression is, as `p.born` is, and `year` after `p.born AS year`."""
        if part.kind == "variable" and len(values := self._aliased.get(part.name, [])) == 1:
            part = values[0]
        base = part.one("variable") if part.kind == "property" else None
        return part.name if base and base.name in self._elements else None

    def _sorts(self, part: Part, sign: str) -> list[Sort]:
        """The sorts that a constant has or, after IN, that its items have."""
        # In `date() - duration('P1D')`, the first term gives the sort.
        first = part.children[0] if part.kind == "other" and part.children else part
        if first.kind == "function" and first.start == part.start and first.name in _CLOCKS:
            return [_CLOCKS[first.name]]
        value = self._value(part)
        values = value if sign == "IN" and isinstance(value, list) else [value]
        return list(filter(None, map(sort_of, values)))

    def _value(self, part: Part) -> object:
        """A parameter's value, a literal, or a list of those. Every number is given as 0."""
        text = self._question.bare[part.start : part.end]
        if part.kind == "parameter":
            return self._parameters.get(part.name)
        if part.kind == "other" and text[0] == "[":
            inner = all(part.start < child.start for child in part.children)
            return [self._value(child) for child in part.children] if inner else None
        if part.kind != "literal" or part.children or text.upper() == "NULL":
            return None
        if text[0] in "'\"":
            return text[1:-1].replace("\\" + text[0], text[0])
        return text.upper() == "TRUE" if text.isalpha() else 0


def _mismatch(key: str, held: Sort, other: Sort) -> str:
    if "list" in (held, other):
        advice = "Use IN or any(), or give the predicate the cardinality one in a schema."
    else:
        advice = "Convert one of them, as with toFloat(), toString(), date() or datetime()."
    return (
        f"The property {written(key)} holds {_WORDS[held][0]}, and is compared with "
        f"{_WORDS[other][1]}, which never matches. {advice}"
    )
