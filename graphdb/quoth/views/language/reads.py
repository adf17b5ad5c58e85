"""Which labels and properties a question reads of each node that it matches.

It goes by variables' names and ignores their scopes, so it may say too much, but never too little.
"""

from collections import defaultdict

from quoth.views import layout
from quoth.views.language.tree import Part, aliases, column, text_of

EVERY_LABEL, EVERY_PROPERTY = layout.LABEL, layout.PROPERTY
"""A read is a sign and a name, as in ".born". A sign alone stands for all of its sort."""

_WHOLE = {"labels": EVERY_LABEL, "keys": EVERY_PROPERTY, "properties": EVERY_PROPERTY}
_BLIND = ("count", "id", "elementid")
"""Functions that take a node, and neither read it nor pass it on."""


class Reads:
    def __init__(self, root: Part) -> None:
        self._direct: defaultdict[str | None, set[str]] = defaultdict(set)
        self._passed_on: set[str] = set()
        self._reached = any(call.name in ("startnode", "endnode") for call in root.find("function"))
        self._written = [_written(part) for part in root.find("node", "relationship")]
        for part in root.walk():
            self._note(part)
        # A variable made by an alias, UNWIND or a loop may hold any node that was passed on.
        self.indirect = set().union(*(self._direct[name] for name in (None, *aliases(root))))
        """What is read of nodes other than through the variable that matched them."""

    def of(self, node: Part) -> set[str]:
        """All that is read of the nodes that a node pattern matches."""
        reads = _written(node) | (self._direct[node.bound] if node.bound else set())
        return reads | self.indirect if self._reached or node.bound in self._passed_on else reads

    def everything(self) -> set[str]:
        """All that is read, of any node or relationship."""
        return set().union(*self._direct.values(), *self._written)

    def anywhere(self, *keys: str) -> bool:
        """Whether one of these properties may be read, of any node or relationship."""
        wanted = {EVERY_PROPERTY, *(layout.PROPERTY + key for key in keys)}
        return not wanted.isdisjoint(self.everything())

    def _note(self, part: Part) -> None:
        reads = _read(part)
        if part.kind == "node" and part.bound:
            self._direct[part.bound] |= _written(part)
        for index, child in enumerate(part.children):
            name = child.name if child.kind == "variable" else None
            if index == 0 and reads is not None:
                self._direct[name] |= reads
            elif name and not _keeps(part, name):
                self._passed_on.add(name)
        if part.kind == "subscript" and part.children[0].kind == "variable":
            self._passed_on.add(part.children[0].name)  # It may be a list of a group's nodes.


def _keeps(part: Part, name: str) -> bool:
    """Whether a variable that stands directly in this part gets no other name through it."""
    if part.kind == "item":
        return column(part) == name
    return part.kind in ("imports", "comparison", "test", "order") or (
        part.kind == "function" and part.name in _BLIND
    )


def _read(part: Part) -> set[str] | None:
    """What an expression reads of its first operand, or None if it is not one that reads."""
    match part.kind:
        case "property":
            return {layout.PROPERTY + part.name}
        case "has_labels":
            return {layout.LABEL + label.name for label in part.children[1].all("label")}
        case "function" if part.name in _WHOLE:
            return {_WHOLE[part.name]}
        case "projection":
            entries = part.all("property", "all_properties")
            return {layout.PROPERTY + entry.name for entry in entries if not entry.children}
        case "subscript":
            index = part.children[1]
            if (key := text_of(index)) is not None and "\\" not in key:
                return {layout.PROPERTY + key}
            return set() if _is_number(index) else {EVERY_PROPERTY}
    return None


def _is_number(part: Part) -> bool:
    if part.kind in ("arithmetic", "parentheses"):
        return all(map(_is_number, part.children))
    return part.name.isdigit() if part.kind == "literal" else _counts(part)


def _counts(part: Part) -> bool:
    return part.kind == "function" and part.name in ("size", "length", "tointeger")


def _written(node: Part) -> set[str]:
    """The labels and keys in the pattern of a node or a relationship."""
    labels = (layout.LABEL + each.name for part in node.all("labels") for each in part.all("label"))
    keys = (layout.PROPERTY + each.name for part in node.all("map") for each in part.all("key"))
    return {*labels, *keys}
