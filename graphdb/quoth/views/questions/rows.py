"""Turns Neo4j's rows into those of the plain graph, within the limits on an answer."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from quoth.model import limits
from quoth.model.errors import InvalidQuestion, LimitExceeded
from quoth.store import questions as stored
from quoth.views import layout
from quoth.views.language.confining import BLANK
from quoth.views.language.tracing import TRAIL
from quoth.views.language.vocabulary import OWN
from quoth.views.questions.answers import Node, Path, Relationship

_SIMPLE = frozenset({int, float, bool, type(None)})
_HIDDEN = frozenset(layout.HIDDEN)


class Rows:
    """Reads a whole result. Afterwards, give `name_ends` the entities of the `unnamed` nodes."""

    def __init__(self, columns: list[str], records: Iterator[tuple[Any, ...]], limit: int) -> None:
        self._why = f"{TRAIL}_{layout.CLAIMS}" in columns
        self._disputes = f"{TRAIL}_{layout.RIVALS}" in columns
        self.columns = [name for name in columns if not name.startswith(OWN)]
        self.rows: list[list[Any]] = []
        self.claims: list[list[str]] = []
        self.whole: list[bool] = []
        """For each row, whether its claims were not cut short."""
        self.rivals: list[list[str]] = []
        self.disputed: list[bool] = []
        self.unnamed: defaultdict[str, list[tuple[Relationship, str]]] = defaultdict(list)
        """A relationship comes with only the element ids of its ends."""
        self._size = 0
        self._shown: list[Any] = []
        self._rivals: list[Any] = []
        for record in records:
            if len(self.rows) == limit:
                raise LimitExceeded(
                    f"The answer has more than {limit:,} rows. Add a LIMIT to the question, or "
                    "raise the limit."
                )
            # The driver's own iterator checks each value, which `_value` does anyway.
            self._add([*tuple.__iter__(record)])

    def name_ends(self, entities: dict[str, str]) -> None:
        for id, ends in self.unnamed.items():
            for relationship, end in ends:
                # A node is missing only if the view has moved, and then this answer is dropped.
                object.__setattr__(relationship, end, entities.get(id, ""))

    def _add(self, values: list[Any]) -> None:
        self._rivals = [values.pop()] if self._disputes else []
        self._shown = [values.pop()] if self._why else []
        self.rows.append(self._list(values))
        rivals: dict[str, None] = {}
        if self._rivals:
            _flatten(self._rivals, rivals)
        self.disputed.append(bool(rivals))
        if self._why:
            self.rivals.append(list(rivals)[: limits.RECEIPTS])
            ids: dict[str, None] = {}
            whole = _flatten(self._shown, ids) and len(ids) <= limits.RECEIPTS
            self.claims.append(list(ids)[: limits.RECEIPTS])
            self.whole.append(whole)
            self._grow((len(ids) + len(rivals)) * layout.ID_LENGTH)

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > limits.ANSWER:
            raise LimitExceeded(
                f"The answer is larger than {limits.ANSWER:,} characters. Return less at once."
            )

    def _list(self, values: list[Any]) -> list[Any]:
        self._grow(len(values) * limits.VALUE)
        return [each if type(each) in _SIMPLE else self._value(each) for each in values]

    def _value(self, value: Any) -> Any:
        match value:
            case str():
                self._size += len(value)
                return value
            case list():
                return self._list(value)
            case dict():
                keys = [key for key in value if key not in _HIDDEN or value[key] != BLANK]
                return dict(zip(keys, self._list([value[key] for key in keys]), strict=True))
            case stored.Node():
                labels = (name for name in value.labels if name.startswith(layout.PREFIX))
                bare = sorted(name.removeprefix(layout.PREFIX) for name in labels)
                return Node(self._properties(value), value.get(layout.ENTITY), tuple(bare))
            case stored.Relationship():
                return self._relationship(value)
            case stored.Path():
                nodes, links = self._list([*value.nodes]), self._list([*value.relationships])
                return Path(tuple(nodes), tuple(links))
            case stored.Date() | stored.DateTime() | stored.Time():
                return value.to_native()
            case stored.Duration():
                return value.iso_format()
            case stored.Point():
                return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
        raise InvalidQuestion(
            "The answer holds a value that Python cannot, such as a date after the year 9999. "
            "Return it through toString()."
        )

    def _properties(self, element: stored.Node | stored.Relationship) -> dict[str, Any]:
        # A row that shows a node or a relationship rests on all that is known of it.
        self._shown += [element.get(layout.CLAIMS), element.get(layout.BOUNDS)]
        if rivals := element.get(layout.RIVALS):
            self._rivals.append(rivals)
        keys = sorted(element.keys() - _HIDDEN)
        return dict(zip(keys, self._list([element[key] for key in keys]), strict=True))

    def _relationship(self, value: stored.Relationship) -> Relationship:
        relationship = Relationship(
            self._properties(value),
            type=value.type.removeprefix(layout.PREFIX),
            start="",
            end="",
            claims=tuple(value.get(layout.CLAIMS, ())),
            support=value.get(layout.SUPPORT),
            disputed=value.get(layout.DISPUTED),
        )
        for end, node in zip(("start", "end"), value.nodes, strict=True):
            if node is not None:
                self.unnamed[node.element_id].append((relationship, end))
        return relationship


def _flatten(trail: list[Any], ids: dict[str, None]) -> bool:
    """Add the ids in a trail to `ids`, and say whether none of its lists was cut short."""
    whole = len(trail) <= limits.RECEIPTS
    for each in trail:
        if isinstance(each, str):
            ids[each[: layout.ID_LENGTH]] = None
        elif each:
            whole &= _flatten(each, ids)
    return whole
