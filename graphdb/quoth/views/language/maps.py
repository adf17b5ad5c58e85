"""Refuses the uses of `properties(n)` and `n {.*}` that hiding the bookkeeping would falsify.

Cypher cannot take a key out of a map, so such maps keep the bookkeeping's keys, with a blank value.
Two of them compare rightly, and `keys` and the answer leave the blanks out. But such a map is never
equal to a map that the user wrote, whether it is compared with one or rows are merged.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from quoth.views.language.faults import refused
from quoth.views.language.tree import Part, Question, column
from quoth.views.language.vocabulary import AGGREGATES

_NO_MAPS = ("keys", "size", "count", "valuetype")


def _is_source(part: Part) -> bool:
    return part.kind == "all_properties" or (part.kind == "function" and part.name == "properties")


def check(question: Question) -> None:
    root = question.root
    if not any(map(_is_source, root.walk())):
        return
    holders: set[str | None] = set()
    last = {item for branch in root.children for item in branch.children[-1].children}

    def holds(part: Part) -> bool:
        """Whether its value may be, or contain, a map with blanks."""
        if _is_source(part) or (part.kind == "variable" and part.name in holders):
            return True
        if part.kind in ("comparison", "test", "where") or (
            part.kind == "function" and part.name in _NO_MAPS
        ):
            return False
        if part.kind == "property" and not nested:
            return False
        if part.kind == "subscript":
            return not _is_source(part.children[0]) and holds(part.children[0])
        return any(map(holds, part.children))

    # A property of such a map is a plain value, unless one of them was put inside another map.
    nested: list[Part] = []
    while True:
        before = len(holders), len(nested)
        for part in root.find("item", "unwind", "loop"):
            if part not in last and holds(part):
                holders.update(binding.name for binding in part.all("binding"))
                holders.add(column(part) if part.kind == "item" else None)
        nested = [
            entry
            for part in root.find("map", "projection")
            for entry in part.children[1:]
            if entry.kind != "all_properties" and holds(entry)
        ]
        if before == (len(holders), len(nested)):
            break

    if mixed := next(chain(_compared(root, holds), _merged(root, holds)), None):
        raise refused(
            "quoth cannot compare all of a node's or relationship's properties with another "
            "map. Compare them one by one, or use keys()",
            question.text,
            mixed.start,
        )


def _compared(root: Part, holds: Callable[[Part], bool]) -> Iterator[Part]:
    for case in root.find("case"):
        compared = [case.children[0], *case.all("when")] if case.marked else []
        yield from filter(holds, compared)
    for part in root.find("comparison", "function"):
        if part.kind == "comparison" or part.name in ("isempty", "nullif"):
            sides = list(map(holds, part.children))
            if any(sides) and sides != [True, True]:
                yield part


def _merged(root: Part, holds: Callable[[Part], bool]) -> Iterator[Part]:
    """Where both sorts of map can reach one column, in a question that merges equal values."""
    merges = any(part.marked for part in root.find("query", "with", "return"))
    if not merges and not any(call.name in AGGREGATES for call in root.find("function")):
        return
    names: set[str] = set()

    def own(part: Part) -> bool:
        """Whether its value may be, or contain, a map with no blanks."""
        return not holds(part) and any(
            each.kind in ("map", "projection", "parameter")
            or (each.kind == "variable" and each.name in names)
            for each in part.walk(stop=("comparison", "node", "relationship"))
        )

    for part in root.find("item", "unwind", "loop"):
        names.update(binding.name for binding in part.all("binding") if own(part))
    for part in root.find("list", "arithmetic", "case", "function", "query"):
        values = part.children
        if part.kind == "query":
            union = values if len(values) > 1 else []
            values = [item for branch in union for item in branch.children[-1].all("item")]
        columns = defaultdict(list)
        for value in values:
            columns[column(value) if value.kind == "item" else None].append(value)
        if any(any(map(holds, some)) and any(map(own, some)) for some in columns.values()):
            yield part
