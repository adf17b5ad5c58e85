"""Whether a question filters on a valid period. Such a question is shown every period."""

from collections.abc import Iterator
from functools import lru_cache

from quoth.model.statement import PERIOD
from quoth.views.language.tree import Part, Question, aliases


@lru_cache(maxsize=256)
def filters_on_period(question: Question) -> bool:
    """Whether a WHERE, or a pattern's map, tests a bound of a period or a value made of one.

    To return a bound, or to order by it, is not to filter. Variables are followed by name.
    """
    root = question.root
    maps = {kind: list(_maps(root, kind)) for kind in ("node", "relationship")}
    if any(key.name in PERIOD for map in maps["relationship"] for key in map.all("key")):
        return True
    bounds = _Bounds(root)
    return any(map(bounds.within, (*root.find("where"), *maps["node"], *maps["relationship"])))


@lru_cache(maxsize=256)
def reads_period(question: Question) -> bool:
    """Whether it names a bound of a period anywhere."""
    return _Bounds(question.root).within(question.root)


def _maps(root: Part, kind: str) -> Iterator[Part]:
    return (map for part in root.walk() if part.kind == kind for map in part.all("map"))


class _Bounds:
    """Finds the expressions whose value depends on a relationship's `valid_from` or `valid_to`."""

    def __init__(self, root: Part) -> None:
        # A node has no period. Its `valid_to` is an ordinary property, such as a table's column.
        links = {part.bound for part in root.find("relationship")}
        self._nodes = {part.bound for part in root.find("node")} - links - aliases(root)
        self._variables: set[str] = set()
        for binder in root.find("item", "unwind", "loop"):
            if binder.bound and any(map(self.within, binder.children)):
                self._variables.add(binder.bound)

    def within(self, expression: Part) -> bool:
        return any(map(self._is_bound, expression.walk()))

    def _is_bound(self, part: Part) -> bool:
        if part.kind == "variable":
            return part.name in self._variables
        if part.kind == "property" and part.children:
            key = part.name
        elif part.kind == "subscript" and part.children[1].kind == "literal":
            key = part.children[1].name[1:-1]
        else:
            return False
        owner = part.children[0]
        return key in PERIOD and not (owner.kind == "variable" and owner.name in self._nodes)
