"""Finds whether a question tests that something is absent, which no claim can show.

Each condition is followed down with the way in which it must hold. `COUNT { ... } > 1` stays true
as the graph grows, so it tests a presence. `COUNT { ... } < 2` does not, and nor does the first
under NOT. Variables go by their names, so an alias stands for all that was ever bound to it.
"""

from collections import defaultdict
from typing import Literal

from quoth.views.language.tree import MATCHING, Part, Question, loop_parts

Need = Literal["more", "less", "exact"]
"""What a condition needs a value to be: true or large, false or small, or just what it is."""

_OPPOSITE: dict[Need, Need] = {"more": "less", "less": "more", "exact": "exact"}
_NULL_TESTS: dict[str, Need] = {"IS NULL": "less", "IS :: NULL": "less", "IS NOT NULL": "more"}
"""How each must come out to show that a value is there."""
_GROWING = ("count", "collect", "labels", "keys")
_PASSING = ("size", "exists", "tointeger", "tofloat")


def tests_absence(question: Question) -> bool:
    try:
        return _Absences(question).found()
    except RecursionError:
        # Hundreds of aliases in a row. True is safe: it only marks the rows as not complete.
        return True


class _Absences:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._values: defaultdict[str, list[Part]] = defaultdict(list)
        for item in question.root.find("item"):
            if item.bound:
                self._values[item.bound].append(item.children[0])
        self._followed: set[tuple[Part, Need]] = set()
        self._reached: set[Part] = set()
        """The parts that some condition has been followed to."""

    def found(self) -> bool:
        parts = list(self._question.root.walk())
        exempt = self._loop_filters(parts)
        for part in parts:
            if part.kind == "where" and part not in exempt:
                if self._absent(part.children[0], "more"):
                    return True
            elif self._absent_anyway(part):
                return True
        return False

    def _loop_filters(self, parts: list[Part]) -> set[Part]:
        """The WHERE parts inside `any`, `none` and the like, which `_looped` checks instead."""
        loops = (part for part in parts if part.kind == "loop" and part.name)
        return {where for loop in loops for where in loop.all("where")}

    def _absent_anyway(self, part: Part) -> bool:
        """Whether a part outside any WHERE, such as a column or a CASE, tests an absence."""
        if part.kind == "node":
            return any("!" in self._source(labels) for labels in part.all("labels"))
        if part.kind == "when":
            return part.name == "IS NULL"
        if part.kind == "case":
            tested = part.children[:1] if part.marked else part.all("when")
            return any(self._absent(each, "exact") for each in tested)
        conditions = ("comparison", "not", "test", "logic", "loop")
        if part in self._reached or (part.kind not in conditions and part.name != "isempty"):
            return False
        return self._absent(part, "more")

    def _absent(self, part: Part, need: Need) -> bool:
        """Whether a value can be as it is needed only because the graph lacks something."""
        if (part, need) in self._followed:
            return False
        self._followed.add((part, need))
        self._reached.add(part)
        children = part.children
        match part.kind:
            case "pattern" | "comprehension" | "subquery":
                return need != "more"
            case "has_labels":
                return need != ("less" if "!" in self._source(children[1]) else "more")
            case "variable":
                return any(self._absent(value, need) for value in self._values[part.name])
            case "not":
                return self._absent(children[0], _OPPOSITE[need])
            case "test":
                return self._null_passes(part, need)
            case "comparison":
                return any(self._compared(*each, need) for each in self._question.operations(part))
            case "logic" | "arithmetic":
                signs = {sign for _, sign, _ in self._question.operations(part)}
                plain = signs and signs <= {"AND", "OR", "+"}
                return any(self._absent(child, need if plain else "exact") for child in children)
            case "function":
                return self._called(part, need)
            case "loop":
                return self._looped(part, need)
            case "property" | "subscript":
                return False
        return any(self._absent(child, need) for child in children)

    def _null_passes(self, test: Part, need: Need) -> bool:
        safe = _NULL_TESTS.get(test.name)
        return safe is not None and need != safe and self._is_of_graph(test)

    def _compared(self, left: Part, sign: str, right: Part, need: Need) -> bool:
        if sign in ("<", "<="):
            left, right, sign = right, left, ">"
        if sign in (">", ">="):
            return self._absent(left, need) or self._absent(right, _OPPOSITE[need])
        if sign == "IN":
            # A property's list grows with each claim.
            listed = need != "more" and self._is_property(right)
            return listed or self._absent(left, "exact") or self._absent(right, need)
        equal = need if sign == "=" else _OPPOSITE[need]
        for one, other in ((left, right), (right, left)):
            if (constant := "".join(self._source(other).upper().split())) == "TRUE":
                return self._absent(one, equal)
            if constant in ("0", "[]", "FALSE"):
                return self._absent(one, _OPPOSITE[equal])
        return self._absent(left, "exact") or self._absent(right, "exact")

    def _called(self, call: Part, need: Need) -> bool:
        if call.name in _GROWING:
            return need != "more"
        if call.name == "coalesce":
            return self._is_of_graph(call)
        if call.name == "isempty":
            return any(self._absent(child, _OPPOSITE[need]) for child in call.children)
        if call.name in ("head", "last"):
            return False
        passed = need if call.name in _PASSING else "exact"
        return any(self._absent(child, passed) for child in call.children)

    def _looped(self, loop: Part, need: Need) -> bool:
        _, values, body = loop_parts(loop)
        ways: dict[str, tuple[Need, Need]] = {
            "all": (_OPPOSITE[need], need),
            "none": (_OPPOSITE[need], _OPPOSITE[need]),
            "single": ("exact", "exact"),
        }
        of_list, of_body = ways.get(loop.name, (need, need))
        listed = of_list != "more" and self._is_property(values)
        return (
            listed or self._absent(values, of_list) or any(self._absent(p, of_body) for p in body)
        )

    def _is_property(self, part: Part) -> bool:
        values = self._values[part.name] if part.kind == "variable" else [part]
        return any(value.kind == "property" for value in values)

    def _is_of_graph(self, part: Part) -> bool:
        """False for a test of a parameter, as in `$name IS NULL OR ...`."""
        return any(part.children[0].find("variable", *MATCHING)) if part.children else False

    def _source(self, part: Part) -> str:
        """Its text, without what is in backticks."""
        return "".join(self._question.bare[part.start : part.end].split("`")[::2])
