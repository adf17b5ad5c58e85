"""The plain graph, as a pure function of beliefs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from quoth.beliefs import Belief
from quoth.format.encoding import canonical
from quoth.format.nodes import is_plain
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import IS_A, PARALLEL
from quoth.model.times import EARLIEST
from quoth.store.values import restored
from quoth.views import layout

NAME = "name"

NAME_BYTES = 8_000
"""The most of a node's name that Neo4j can index. A longer one is cut."""

_UNDECLARED = Predicate()


@dataclass(slots=True)
class Node:
    """What an entity's own beliefs put on its node. See `layout.CLAIMS` and `layout.RIVALS`."""

    entity: str
    labels: list[str] = field(default_factory=list)
    properties: dict[str, Any] = field(default_factory=dict)
    receipts: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)


class Relationship(NamedTuple):
    """One belief between two entities. Its bookkeeping is among its properties."""

    start: str
    type: str
    end: str
    properties: dict[str, Any]


def plain_graph(
    beliefs: Iterable[Belief], schemas: Mapping[str, Schema]
) -> Iterator[Node | Relationship]:
    """The parts of the plain graph. The beliefs about one subject must be next to each other.

    An entity with no label and no property gets no `Node`: the relationships imply it. The type
    that an `is-a` names is a label, and not a node.
    """
    for subject, about in groupby(beliefs, attrgetter("subject")):
        labels: dict[str, list[Belief]] = {}
        values: dict[str, list[Belief]] = {}
        for belief in about:
            if belief.predicate == IS_A and belief.object is not None:
                label = layout.plain_name(belief.kind, _text(belief.object))
                labels.setdefault(label, []).append(belief)
            elif belief.entity:
                yield _relationship(belief, schemas)
            else:
                key = layout.key(layout.plain_name(belief.kind, belief.predicate))
                values.setdefault(key, []).append(belief)
        if labels or values:
            yield _node(subject, labels, values, schemas)


def shown_name(text: str) -> str:
    """A node's `name`, which is cut if it is too long to index."""
    if len(text) * 4 <= NAME_BYTES or len(encoded := text.encode()) <= NAME_BYTES:
        return text
    return encoded[: NAME_BYTES - 3].decode(errors="ignore") + "…"


def _node(
    entity: str,
    labels: dict[str, list[Belief]],
    values: dict[str, list[Belief]],
    schemas: Mapping[str, Schema],
) -> Node:
    node = Node(entity, sorted(labels))
    for sign, named in ((layout.PROPERTY, values), (layout.LABEL, labels)):
        for name, behind in sorted(named.items()):
            if sign == layout.PROPERTY:
                if name == NAME:
                    behind, value = _name(entity, behind)
                else:
                    behind, value = _property(behind, schemas)
                node.properties[name] = value
            ids = dict.fromkeys(id for belief in behind for id in belief.claims)
            node.receipts += [layout.receipt(id, sign, name) for id in ids]
            node.rivals += [layout.receipt(id, sign, name) for id in _rivals(behind)]
    return node


def _rivals(beliefs: list[Belief]) -> list[str]:
    """The claims that compete with those of these beliefs that are disputed."""
    rivals = (rival for belief in beliefs if belief.disputed for rival in belief.rivals)
    return list(dict.fromkeys(id for rival in rivals for id in rival.claims))


def _latest(beliefs: list[Belief]) -> Belief:
    return max(beliefs, key=lambda belief: (belief.valid_from or EARLIEST, belief.support))


def _name(entity: str, beliefs: list[Belief]) -> tuple[list[Belief], str]:
    """The one text that names a node, and the belief that gives it."""
    chosen = _latest([each for each in beliefs if each.object is not None] or beliefs)
    return [chosen], shown_name(entity if chosen.object is None else _text(chosen.object))


def _property(beliefs: list[Belief], schemas: Mapping[str, Schema]) -> tuple[list[Belief], Any]:
    """A property's value, and the beliefs that give it."""

    def value(belief: Belief) -> Any:
        if belief.object is None:
            return True
        return _storable(belief.object, _declared(belief, schemas).object)

    if any(belief.single for belief in beliefs):
        latest = _latest(beliefs)
        return [latest], value(latest)
    if all(belief.object is None for belief in beliefs):
        return beliefs, True
    distinct = list({canonical(belief.object): belief for belief in beliefs}.values())
    items = [value(belief) for belief in distinct]
    if not _is_list(items):
        items = [_text(True if each.object is None else each.object) for each in distinct]
    return beliefs, items


def _relationship(belief: Belief, schemas: Mapping[str, Schema]) -> Relationship:
    properties: dict[str, Any] = {}
    for name, value in belief.fields.items():
        if name == PARALLEL:
            continue
        if type(value) is float:
            properties[_field_key(name)] = value
        elif value is not None:
            declared = _declared(belief, schemas).fields
            properties[_field_key(name)] = _storable(value, declared.get(name, declared.get(ANY)))
    if belief.valid_from:
        properties["valid_from"] = belief.valid_from.astimezone(UTC)
    if belief.valid_to:
        properties["valid_to"] = belief.valid_to.astimezone(UTC)
    properties[layout.CLAIMS] = list(belief.claims)
    properties[layout.SUPPORT] = belief.support
    properties[layout.DISPUTED] = belief.disputed
    if belief.disputed:
        properties[layout.RIVALS] = _rivals([belief])
    if belief.bounded_by:
        properties[layout.BOUNDS] = list(belief.bounded_by)
    name = layout.plain_name(belief.kind, belief.predicate)
    return Relationship(belief.subject, name, belief.object, properties)


@lru_cache(maxsize=1_024)
def _field_key(name: str) -> str:
    return layout.key(layout.token(name))


def _declared(belief: Belief, schemas: Mapping[str, Schema]) -> Predicate:
    schema = schemas.get(belief.schema_version)
    return (schema and schema.predicate(belief.predicate)) or _UNDECLARED


def _storable(value: Any, wanted: object) -> Any:
    """A JSON value as a property holds it. Its JSON Schema, `wanted`, may give text a type."""
    if isinstance(value, str):
        # JSON Schema allows a few times that Python does not, such as a leap second.
        with suppress(ValueError, OverflowError):
            match _keyword(wanted, "format"):
                case "date":
                    return date.fromisoformat(value)
                case "date-time":
                    return datetime.fromisoformat(value.upper()).astimezone(UTC)
                case str(format):
                    return restored(value, format)
        return value
    if isinstance(value, list) and all(map(is_plain, value)):
        items = [_storable(item, _keyword(wanted, "items")) for item in value]
        if _is_list(items):
            return items
    return value if is_plain(value) else canonical(value)


def _keyword(wanted: object, name: str) -> object:
    """A keyword of a JSON Schema, or of one of its alternatives, as in an optional date."""
    if not isinstance(wanted, dict) or not wanted:
        return None
    if name in wanted:
        return wanted[name]
    parts = (part for key in ("anyOf", "oneOf", "allOf") for part in wanted.get(key, ()))
    return next(filter(None, (_keyword(part, name) for part in parts)), None)


def _is_list(items: list[Any]) -> bool:
    """Whether Neo4j can store these as one list: all of one type, or all exact as floats."""
    types = set(map(type, items))
    if types == {int, float}:
        return all(float(item) == item for item in items)
    return len(types) <= 1 and list not in types


def _text(value: Any) -> str:
    return value if isinstance(value, str) else canonical(value)
