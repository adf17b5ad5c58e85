"""Turns any property graph into claims that give the same graph back."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from quoth.adapters.elements import NAMES, Link, Thing, naming_property
from quoth.format.encoding import digest
from quoth.format.nodes import is_plain
from quoth.model.errors import InvalidInput, LimitExceeded
from quoth.model.load import Item, Rejected, Row
from quoth.model.provenance import Provenance
from quoth.model.schema import Schema
from quoth.model.statement import IS_A, PARALLEL, Statement
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.foreign import may_be_json
from quoth_loaders.formats.property_graph import from_graphml, from_json, schemas
from quoth_loaders.formats.property_graph.entries import (
    DatabaseEntry,
    Entry,
    LinkEntry,
    NodeEntry,
    is_own,
)
from quoth_loaders.formats.property_graph.live import DatabaseCopy
from quoth_loaders.formats.property_graph.naming import EVERY_LABEL, Key, Naming, keys_of
from quoth_loaders.formats.property_graph.staging import Staging
from quoth_loaders.messages import rejected, shown

_UNTYPED = "RELATED_TO"
_INTERNAL_ID = re.compile(r"n?\d+(::n\d+)*|\d+:[0-9a-f-]{36}:\d+")
"""The ids that a program numbers its nodes with, and that differ from one export to the next."""

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:|$)")


class PropertyGraph(Format):
    """A label is an `is-a`, a property a value, and a relationship a link with fields."""

    schema = schemas.VALUES
    complete = True
    suffixes = frozenset({".graphml"})

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._source = self.options.source or self.file.name
        self._database: DatabaseEntry | None = None
        self._bad: list[Rejected] = []
        self._labels: Counter[str] = Counter()
        self._types: set[str] = set()
        self._ids_are_internal = True
        self._schemas = {schemas.VALUES.version: schemas.VALUES}
        self._receipts: dict[str, Provenance] = {}

    @classmethod
    def recognises(cls, file: File) -> bool:
        return from_graphml.recognises(file) or (may_be_json(file) and from_json.recognises(file))

    def schemas(self) -> tuple[Schema, ...]:
        self._staging  # noqa: B018
        return () if self.options.schema_version else tuple(self._schemas.values())

    def items(self) -> Iterator[Item]:
        staging = self._staging
        yield from self._bad
        for name, node in staging.named_nodes():
            yield from self._node_rows(name, self._with_id(node))
        for start, end, links in staging.parallel_links():
            if start is None or end is None:
                yield from self._loose(links)
            else:
                yield from self._link_rows(start, end, links)

    @cached_property
    def _staging(self) -> Staging:
        """The whole graph, with its nodes named."""
        try:
            staging = Staging()
            for entry in self._entries():
                self._stage(entry, staging)
            staging.index_links()
            self._check_labels()
            self._name_nodes(staging)
        except UnicodeEncodeError:
            raise InvalidInput(f"{self.file.name} holds half of a surrogate pair.") from None
        except sqlite3.OperationalError as error:
            raise LimitExceeded(
                f"The load's temporary file cannot be written ({error}). "
                "Free some disk space, or point TMPDIR at a larger disk."
            ) from error
        return staging

    def _entries(self) -> Iterator[Entry]:
        if isinstance(self.file, DatabaseCopy):
            return self.file.entries()
        if self.file.suffix == ".graphml" or self.file.head.lstrip().startswith("<"):
            return from_graphml.entries(self.file, self.remarks)
        return from_json.entries(self.file)

    def _stage(self, entry: Entry, staging: Staging) -> None:
        match entry:
            case NodeEntry():
                self._labels.update(() if entry.implied else entry.labels)
                self._ids_are_internal &= bool(_INTERNAL_ID.fullmatch(entry.id))
                earlier = staging.add_node(entry, wanted=self._is_wanted(entry))
                if earlier and earlier[1:] != entry[1:] and not self._database:
                    message = f"The id {shown(entry.id)} is also that of {earlier.where}."
                    self._bad.append(Rejected(where=entry.where, message=message))
                for format in entry.formats.values():
                    self._need(schemas.for_values(format))
                if entry.lists:
                    self._need(schemas.LISTS)
            case LinkEntry():
                if not (type := entry.type) or not type.strip():
                    self.remarks[f"relationships have no type, and were given {_UNTYPED}"] += 1
                    entry = entry._replace(type=(type := _UNTYPED))
                staging.add_link(entry)
                self._types.add(type)
                self._need(schemas.for_links(entry.formats))
            case DatabaseEntry():
                self._database = entry
                self._labels.update(dict.fromkeys(entry.labels, 0))
                if entry.keys is None:
                    self.warnings.append("This user may not see constraints, so none was used.")
            case Rejected():
                self._bad.append(entry)

    def _need(self, schema: Schema) -> None:
        self._schemas[schema.version] = schema

    def _is_wanted(self, node: NodeEntry) -> bool:
        chosen, labels = self.options.labels, set(node.labels)
        if chosen and labels.isdisjoint(chosen):
            return False
        return labels.isdisjoint(self.options.without_labels) and not is_own(node)

    def _check_labels(self) -> None:
        """A label may have no node tonight. But one in the wrong case is a slip of the hand."""
        options, spellings = self.options, {label.casefold(): label for label in self._labels}
        keyed = [key.label for key in keys_of(options.key) if key.label != EVERY_LABEL]
        for label in dict.fromkeys((*options.labels, *options.without_labels, *keyed)):
            if label in self._labels:
                continue
            if other := spellings.get(label.casefold()):
                raise InvalidInput(
                    f"No node has the label {label}. Did you mean {other}? Nothing was written."
                )
            self.warnings.append(f"No node has the label {label}.")

    @cached_property
    def _key_flags(self) -> Sequence[str]:
        return self.options.key or self.recorded.graph_key(self._source)

    def _name_nodes(self, staging: Staging) -> None:
        constraints = (self._database and self._database.keys) or ()
        staging.add_known(name for name in self.recorded.subjects(self._source) if "/" in name)
        unique = (Key(*each) for each in constraints)
        naming = Naming(keys_of(self._key_flags), unique, self._labels, staging.is_known)
        nodes = map(self._with_id, staging.wanted_nodes())
        staging.set_names((node.id, *naming.name(node)) for node in nodes)
        shared = staging.shared_names()
        had: dict[str, set[str]] = {name: set() for name in shared}
        for claim in self.recorded.facts(self._source, shared):
            if claim.predicate == IS_A:
                had[claim.subject].add(str(claim.object))
        for name in shared:
            namesakes = staging.called(name)
            names = zip(namesakes, naming.apart(name, namesakes, had[name]), strict=True)
            staging.set_names((node.id, key, new) for (node, key), new in names)
        for name in staging.shared_names():
            raise naming.alike(name, [node for node, _ in staging.called(name)])

    def _with_id(self, node: NodeEntry) -> NodeEntry:
        """An id that somebody chose is the node's name or, if it has one, its `id`.

        A file's serial number counts only for a node with no label, and only if the user says so.
        """
        properties = node.properties
        if self._ids_are_internal:
            is_bare = not (self._database or node.labels or "id" in properties)
            if is_bare and f"{EVERY_LABEL}.id" in self._key_flags:
                return node._replace(properties={"id": node.id} | properties)
            return node
        if node.id in (properties.get(key) for key in NAMES):
            return node
        key = "id" if naming_property(properties, NAMES[:2]) else "name"
        return node._replace(properties={key: node.id} | properties)

    def _node_rows(self, name: str, node: NodeEntry) -> Iterator[Item]:
        properties = self._kept(node.properties)
        if "name" not in properties:
            self.remarks["nodes have no name, so questions show their key as one"] += 1
        elif not isinstance(properties["name"], str):
            self.remarks["names are not text, and questions show them as text"] += 1
        labels = [label for label in dict.fromkeys(node.labels) if label.strip()]
        for predicate, label in Thing(name, labels, {}).sayings():
            yield self._row(node.where, schemas.VALUES, name, predicate, label)
        sayings = list(Thing(name, (), properties).sayings())
        # A node with nothing else still needs a claim, to be there at all.
        for key, value in sayings or [("name", name)] * (not labels):
            predicate = key
            if key == IS_A or (key in self._types and self._staging.has_link(node.id, key)):
                self.remarks['properties got a "_", to differ from a relationship or is-a'] += 1
                predicate += "_"
            if key in node.lists:
                for item in value:
                    yield self._row(node.where, schemas.LISTS, name, predicate, item)
            else:
                schema = schemas.for_values(node.formats.get(key))
                yield self._row(node.where, schema, name, predicate, value)

    def _link_rows(self, start: str, end: str, links: list[LinkEntry]) -> Iterator[Item]:
        """All but one of some parallel relationships are marked, by what they hold."""
        type = links[0].type or _UNTYPED
        if type == IS_A:
            self.remarks['relationships of the type is-a got a "_", to differ from labels'] += 1
            type += "_"
        found = [(Link(start, type, end, self._kept(each.properties)), each) for each in links]
        if found[1:]:
            found.sort(key=lambda each: _content(each[0]))
        copies: Counter[str] = Counter()
        for index, (link, entry) in enumerate(found):
            fields = link.fields
            if index:
                copies[mark := digest(_content(link))[:12]] += 1
                fields[PARALLEL] = f"{mark}-{copies[mark]}"
            yield self._row(entry.where, schemas.for_links(entry.formats), start, type, end, fields)

    def _loose(self, links: list[LinkEntry]) -> Iterator[Rejected]:
        """Relationships with an end that was left out, or that the graph lacks."""
        for link in links:
            lacking = [id for id in (link.start, link.end) if not self._staging.has_node(id)]
            if lacking and self._database:
                self.remarks["relationships reach a node that changed as it was read"] += 1
            elif lacking:
                yield Rejected(where=link.where, message=f"No node has the id {shown(lacking[0])}.")

    def _kept(self, properties: dict[str, Any]) -> dict[str, Any]:
        """The properties that a claim can hold. Those that lose something are counted."""
        kept = {}
        for key, value in properties.items():
            if value is None:
                if self._database:
                    self.remarks["byte arrays and vectors were left out"] += 1
            elif not key.strip() or key == PARALLEL:
                self.remarks["properties have a blank or reserved name, and were left out"] += 1
            else:
                kept[key] = value
                if self._database:
                    continue
                if isinstance(value, str) and _ISO_DATE.match(value):
                    self.remarks["dates stay text, since the file does not give their type"] += 1
                elif not _is_property(value):
                    self.remarks[
                        "values are maps or the like, and questions show them as JSON"
                    ] += 1
        return kept

    def _row(
        self,
        where: str,
        schema: Schema,
        subject: str,
        predicate: str,
        object: Any,
        fields: dict[str, Any] | None = None,
    ) -> Item:
        version = self.options.schema_version or schema.version
        if version not in self._receipts:
            self._receipts[version] = Provenance(schema_version=version)
        try:
            said = Statement(
                subject=subject, predicate=predicate, object=object, fields=fields or {}
            )
        except InvalidInput as error:
            return rejected(where, error, subject, predicate)
        return Row(said, self._receipts[version], where)


def _content(link: Link) -> str:
    return ascii(sorted(link.fields.items()))


def _is_property(value: Any) -> bool:
    """Whether Neo4j can hold a value as it is."""
    if not isinstance(value, list):
        return is_plain(value)
    types = set(map(type, value))
    return all(map(is_plain, value)) and (len(types) <= 1 or types == {int, float})
