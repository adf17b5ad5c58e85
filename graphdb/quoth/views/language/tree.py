"""What the parser gives: stretches of the user's text, nested."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

Kind = Literal[
    # A query is branches joined by UNION, and a branch is clauses.
    "query", "branch", "match", "unwind", "call", "with", "return", "order", "page",
    # The pieces of clauses. A binding brings a variable into being; a variable uses one.
    "imports", "star", "item", "where", "binding",
    # Patterns. A group is a path in parentheses; "labels" holds relationship types too.
    "path", "shortest", "group", "node", "relationship", "labels", "label", "colon", "wildcard",
    # Expressions. A loop is a list comprehension, a reduce, or all, any, none or single.
    "variable", "parameter", "literal", "property", "subscript", "has_labels", "function",
    "projection", "all_properties", "key", "map", "list", "slice", "loop", "comparison", "not",
    "logic", "arithmetic", "parentheses", "case", "when",
    # IS NULL, IS NORMALIZED or a test of type. Its name holds its words.
    "test",
    # Expressions that match: a bare pattern, [pattern | value], and EXISTS, COUNT or COLLECT { }.
    "pattern", "comprehension", "subquery",
]  # fmt: skip

MATCHING: tuple[Kind, ...] = ("pattern", "comprehension", "subquery")


@dataclass(slots=True, eq=False)
class Part:
    """`name` is that of a variable, label, key or function. `marked` means DISTINCT on a projection
    or a union, OPTIONAL on a clause, repetition on a group, and a selector such as SHORTEST on a
    path."""

    kind: Kind
    start: int
    end: int
    children: list["Part"] = field(default_factory=list)
    name: str = ""
    marked: bool = False

    def all(self, *kinds: Kind) -> list["Part"]:
        """Its children of these kinds."""
        return [child for child in self.children if child.kind in kinds]

    def one(self, kind: Kind) -> "Part | None":
        return next(iter(self.all(kind)), None)

    @property
    def bound(self) -> str | None:
        """The variable that it binds, if any."""
        binding = self.one("binding")
        return binding.name if binding else None

    def walk(self, *, stop: tuple[Kind, ...] = ()) -> Iterator["Part"]:
        """Itself and all within it, in the order of the text, but not within parts in `stop`."""
        pending = [self]
        while pending:
            yield (part := pending.pop())
            if part.kind not in stop:
                pending += reversed(part.children)

    def find(self, *kinds: Kind) -> Iterator["Part"]:
        return (part for part in self.walk() if part.kind in kinds)


@dataclass(frozen=True)
class Question:
    """`bare` is the user's `text` with spaces in place of comments.

    In the columns of `entities`, a node or its `name` stands for its entity's own name.
    """

    text: str
    bare: str
    root: Part
    entities: frozenset[str] = frozenset()

    def source(self, part: Part) -> str:
        return self.text[part.start : part.end]

    def operations(self, part: Part) -> Iterator[tuple[Part, str, Part]]:
        """The neighbouring operands of a comparison, logic or arithmetic, and the sign between."""
        for left, right in pairwise(part.children):
            yield left, " ".join(self.bare[left.end : right.start].upper().split()), right


def aliases(root: Part) -> set[str]:
    """The variables that are ever bound by something other than a pattern."""
    binders = root.find("item", "unwind", "loop")
    return {binding.name for part in binders for binding in part.all("binding")}


def column(item: Part) -> str | None:
    """The variable that an item of WITH or RETURN leaves behind, if it leaves one."""
    value = item.children[0]
    while value.kind in ("parentheses", "projection"):
        value = value.children[0]
    return item.bound or (value.name if value.kind == "variable" else None)


def text_of(part: Part) -> str | None:
    """The text that a string literal holds, with its quotes unescaped."""
    if part.kind != "literal" or (quote := part.name[0]) not in "'\"":
        return None
    return part.name[1:-1].replace("\\" + quote, quote)


def loop_parts(loop: Part) -> tuple[Part, Part, list[Part]]:
    """A loop's variable, the list that it runs through, and what it works out for each item."""
    variable = loop.all("binding")[-1]
    values, *body = loop.children[loop.children.index(variable) + 1 :]
    return variable, values, body
