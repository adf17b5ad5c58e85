"""Finds where a question compares, orders or adds up properties, from its text alone.

It follows a value through aliases, lists, loops and subqueries. It passes over whatever it cannot
be sure of, such as the result of a conversion.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from quoth.views.language.tree import Part, Question, column, loop_parts, text_of
from quoth.views.plain import NAME
from quoth.views.sorts import Sort, sort_of


@dataclass(frozen=True)
class Elements:
    """Nodes or `links` with one of these labels or types, or with any if none is named."""

    links: bool
    names: frozenset[str] = frozenset()


@dataclass(frozen=True)
class PropertyValue:
    """A property of some elements or, with `item`, one value from its list."""

    key: str
    owner: Elements
    item: bool = False


@dataclass(frozen=True)
class Given:
    """A value of a known sort that is not a property. `text` is its text, if that is known."""

    sort: Sort
    text: str | None = None


@dataclass(frozen=True)
class Listed:
    """A list that the question makes, with each thing that an item may be."""

    items: tuple["Value", ...]


Value = Elements | PropertyValue | Given | Listed | None
"""What an expression is known to give. None stands for anything."""

Act = Literal["equate", "range", "order", "join", "calculate"]
"""`join` is `+`, which adds numbers but also joins texts."""

_Scope = dict[str, Value]


@dataclass(frozen=True)
class PropertyUse:
    """What is done with a property at an offset in the text, and with which `others`."""

    held: PropertyValue
    act: Act
    others: tuple[Value, ...]
    offset: int


_RANGES = ("<", "<=", ">", ">=")
_SUMS = ("sum", "avg", "stdev", "stdevp", "percentilecont", "percentiledisc")
_ROUNDING = ("abs", "round", "floor", "ceil")
_RESULTS: dict[str, Sort] = {
    **dict.fromkeys((*_SUMS, *_ROUNDING, "tointeger", "tofloat", "count", "size"), "number"),
    **dict.fromkeys(("tostring", "tolower", "toupper", "trim"), "text"),
    **dict.fromkeys(("datetime", "datetime.truncate", "datetime.fromepochmillis"), "datetime"),
    **dict.fromkeys(("date", "date.truncate"), "date"),
    "toboolean": "boolean",
}


class Comparisons:
    """`uses` are in the order in which the question is worked out."""

    def __init__(self, question: Question, parameters: Mapping[str, Any]) -> None:
        self._question, self._parameters = question, parameters
        self.uses: list[PropertyUse] = []
        self._query(question.root, {})

    def names_sought(self) -> list[str]:
        """The texts that some node's `name` is tested to equal."""
        tests = (use for use in self.uses if use.held.key == NAME and use.act == "equate")
        others = (other for use in tests for other in use.others)
        return [each.text for each in others if isinstance(each, Given) and each.text is not None]

    def _note(self, value: Value, act: Act, part: Part, *others: Value) -> None:
        if isinstance(value, PropertyValue):
            self.uses.append(PropertyUse(value, act, others, part.start))

    def _query(self, query: Part, around: _Scope, *, sees_all: bool = False) -> _Scope:
        """The columns. Without `sees_all`, only a leading WITH sees the variables `around`."""
        branches = []
        for branch in query.children:
            scope = dict(around) if sees_all or branch.children[0].kind == "with" else {}
            for clause in branch.children:
                scope = self._clause(clause, (around if sees_all else {}) | scope)
            branches.append(scope)
        return {
            name: value if all(each.get(name) == value for each in branches) else None
            for name, value in branches[0].items()
        }

    def _clause(self, clause: Part, scope: _Scope) -> _Scope:
        if clause.kind == "match":
            self._match(clause, scope)
        elif clause.kind == "unwind":
            scope[clause.children[1].name] = _item(self._value(clause.children[0], scope))
        elif clause.kind == "call":
            imports = clause.one("imports")
            named = {
                each.name: scope.get(each.name) for each in (imports or clause).all("variable")
            }
            seen = named if imports and not imports.one("star") else scope
            scope |= self._query(clause.children[-1], seen, sees_all=imports is not None)
        elif clause.kind in ("with", "return"):
            columns = dict(scope) if clause.one("star") else {}
            for item in clause.all("item"):
                columns[column(item) or ""] = self._value(item.children[0], scope)
            for modifier in clause.all("order", "where"):
                self._value(modifier, scope | columns)
            return columns
        else:
            self._value(clause, scope)
        return scope

    def _match(self, holder: Part, scope: _Scope) -> None:
        """Bind a pattern's variables in `scope`, and look at its conditions."""
        parts = [part for path in holder.all("path") for part in path.walk(stop=("map", "where"))]
        for part in parts:
            if part.bound and part.kind in ("node", "relationship"):
                scope.setdefault(part.bound, self._elements(part))
        for part in parts:
            for map in part.all("map"):
                owner = self._elements(part)
                for key, value in zip(map.children[::2], map.children[1::2], strict=True):
                    self._note(
                        PropertyValue(key.name, owner), "equate", key, self._value(value, scope)
                    )
            if part.kind == "where":
                self._value(part, scope)
        for child in holder.children:
            if child.kind != "path":
                self._value(child, scope)

    def _elements(self, pattern: Part) -> Elements:
        labels, links = pattern.one("labels"), pattern.kind == "relationship"
        if labels is None or labels.one("wildcard") or "!" in self._question.source(labels):
            return Elements(links)
        return Elements(links, frozenset(label.name for label in labels.all("label")))

    def _value(self, part: Part, scope: _Scope) -> Value:
        """What an expression gives, once the uses within it are noted."""
        match part.kind:
            case "variable":
                return scope.get(part.name)
            case "parameter":
                return _given(self._parameters.get(part.name))
            case "literal":
                return _literal(part)
            case "pattern" | "comprehension" | "match":
                self._match(part, dict(scope))
                return None
            case "query":
                self._query(part, scope, sees_all=True)
                return None
            case "loop":
                return self._loop(part, scope)
        values = [self._value(child, scope) for child in part.children]
        match part.kind:
            case "property" if values and isinstance(values[0], Elements):
                return PropertyValue(part.name, values[0])
            case "subscript":
                if isinstance(values[0], Elements) and (key := text_of(part.children[1])):
                    return PropertyValue(key, values[0])
                return _item(values[0]) if isinstance(values[0], PropertyValue | Listed) else None
            case "parentheses" | "slice" | "where" | "when" if values:
                return values[0]
            case "list":
                return Listed(tuple(dict.fromkeys(values)))
            case "order":
                for key_part, value in zip(part.children, values, strict=True):
                    self._note(value, "order", key_part)
            case "comparison":
                for at, (left, sign, right) in enumerate(self._question.operations(part)):
                    self._compare((left, values[at]), sign, (right, values[at + 1]))
            case "case" if part.marked:
                for when, value in zip(part.children, values, strict=True):
                    if when.kind == "when" and when.children:
                        self._compare((part.children[0], values[0]), when.name, (when, value))
            case "arithmetic":
                return self._arithmetic(part, values)
            case "function":
                return self._function(part, values)
        return None

    def _compare(self, left: tuple[Part, Value], sign: str, right: tuple[Part, Value]) -> None:
        (part, value), (other_part, other) = left, right
        if sign == "IN" and isinstance(other, Listed):
            self._note(value, "equate", part, *other.items)
            return
        if sign == "IN":
            other = _item(other)
        elif sign[0].isalpha() or sign == "=~":
            # CONTAINS and its like match only text, and seek no whole name.
            self._note(value, "equate", part, Given("text"))
            self._note(other, "equate", other_part, Given("text"))
            return
        act: Act = "range" if sign in _RANGES else "equate"
        self._note(value, act, part, other)
        self._note(other, act, other_part, value)

    def _arithmetic(self, part: Part, values: list[Value]) -> Value:
        signs = {sign[0] for _, sign, _ in self._question.operations(part)}
        given = [value.sort for value in values if isinstance(value, Given)]
        if "|" in signs or not {"text", "digits", "day"}.isdisjoint(given):
            return None
        for at, (term, value) in enumerate(zip(part.children, values, strict=True)):
            others = values[max(at - 1, 0) : at] + values[at + 1 : at + 2]
            self._note(value, "join" if signs == {"+"} else "calculate", term, *others)
        # In `date() - duration('P1D')`, the first term gives the sort.
        if given[:1] in (["date"], ["datetime"]) and isinstance(values[0], Given):
            return values[0]
        return Given("number") if given == ["number"] * len(values) else None

    def _function(self, call: Part, values: list[Value]) -> Value:
        first = values[0] if values else None
        if call.name in ("min", "max"):
            self._note(first, "order", call.children[0] if values else call)
            return first
        if call.name in (*_SUMS, *_ROUNDING) and values:
            self._note(first, "calculate", call.children[0])
        match call.name:
            case "coalesce":
                return first if isinstance(first, PropertyValue) else None
            case "collect":
                return Listed((first,))
            case "head" | "last":
                return _item(first)
            case "nodes" | "relationships":
                return Listed((Elements(call.name == "relationships"),))
            case "startnode" | "endnode":
                return Elements(links=False)
        return Given(_RESULTS[call.name]) if call.name in _RESULTS else None

    def _loop(self, loop: Part, scope: _Scope) -> Value:
        variable, values, body = loop_parts(loop)
        inner = dict(scope)
        if loop.name == "reduce":
            inner[loop.children[0].name] = self._value(loop.children[1], scope)
        result = inner[variable.name] = _item(self._value(values, scope))
        for part in body:
            value = self._value(part, inner)
            result = result if part.kind == "where" else value
        return None if loop.name else Listed((result,))


def _item(value: Value) -> Value:
    """One of a list. The variable of a repeated pattern holds a list of its elements."""
    if isinstance(value, Listed):
        items = {Given(each.sort) if isinstance(each, Given) else each for each in value.items}
        return items.pop() if len(items) == 1 else None
    if isinstance(value, PropertyValue):
        return None if value.item else replace(value, item=True)
    return value if isinstance(value, Elements) else None


def _given(value: object, *, within: bool = False) -> Value:
    if isinstance(value, list | tuple) and not within:
        return Listed(tuple(dict.fromkeys(_given(each, within=True) for each in value)))
    sort = sort_of(value)
    return Given(sort, value if isinstance(value, str) else None) if sort else None


def _literal(part: Part) -> Value:
    if (text := text_of(part)) is not None:
        return _given(text)
    word = part.name.upper()
    return None if word == "NULL" else Given("boolean" if word in ("TRUE", "FALSE") else "number")
