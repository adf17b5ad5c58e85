"""A PROV-JSON file, read by the `prov` library into plain values."""

import json
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import import_module
from math import isfinite
from typing import Any, NamedTuple

from quoth.extras import require
from quoth.model.errors import InvalidInput
from quoth.model.times import stamp
from quoth_loaders.files import File
from quoth_loaders.messages import shown

ELEMENTS = ("entity", "activity", "agent")
RELATIONS = (
    *("wasGeneratedBy", "used", "wasInformedBy", "wasStartedBy", "wasEndedBy"),
    *("wasInvalidatedBy", "wasDerivedFrom", "wasAttributedTo", "wasAssociatedWith"),
    *("actedOnBehalfOf", "wasInfluencedBy", "specializationOf", "alternateOf", "mentionOf"),
    "hadMember",
)
KEYS = frozenset({"prefix", "bundle", *ELEMENTS, *RELATIONS})

_UNPREFIXED = "no default namespace is declared"

Attributes = dict[str, list[Any]]


class Id(NamedTuple):
    """A qualified name, and the address that it stands for."""

    name: str
    uri: str


class Relation(NamedTuple):
    """`subject` and `object` are its first two parties, and `rest` holds any others by role."""

    type: str
    subject: Id | None
    object: Id | None
    rest: dict[str, Id]
    attributes: Attributes


@dataclass
class Document:
    """Records that share an id are merged. `skipped` says why each malformed one was left out."""

    elements: dict[str, dict[Id, Attributes]] = field(
        default_factory=lambda: {type: {} for type in ELEMENTS}
    )
    relations: dict[str, list[Relation]] = field(default_factory=lambda: defaultdict(list))
    skipped: list[str] = field(default_factory=list)
    remarks: Counter[str] = field(default_factory=Counter)

    def pairs(self, type: str) -> Iterator[tuple[Id, Id, Relation]]:
        """The relations of a type that name both of their first two parties."""
        for relation in self.relations.get(type, ()):
            if relation.subject and relation.object:
                yield relation.subject, relation.object, relation


def read_document(file: File) -> Document:
    require("prov", "Reading PROV-JSON")
    model = import_module("prov.model")
    keywords = import_module("prov.constants").PROV_N_MAP
    content, document = file.read_json(), Document()
    if not isinstance(content, dict) or (content and KEYS.isdisjoint(content)):
        raise InvalidInput(f'{file.name} is not PROV-JSON: it has no "entity" or "activity".')
    bundles = content.get("bundle")
    for container in [content, *(bundles.values() if isinstance(bundles, dict) else ())]:
        _drop_extensions(container, document)
    parsed = _parsed(model, content, document, file.name)
    reading = _Collector(model, document)
    for bundle in [parsed, *parsed.bundles]:
        for record in bundle.get_records():
            reading.add(keywords[record.get_type()], record)
    document.remarks["bundles have no counterpart, so their records were merged"] = len(
        list(parsed.bundles)
    )
    return document


def _parsed(model: Any, content: dict[str, Any], document: Document, name: str) -> Any:
    """The library's document. Tools often use names with no prefix, and declare no default."""
    with warnings.catch_warnings(record=True, action="always") as raised:
        try:
            parsed = model.ProvDocument.deserialize(content=json.dumps(content), format="json")
        except (model.Error, ValueError, OverflowError, RecursionError) as error:
            prefixes = content.get("prefix", {})
            if (
                _UNPREFIXED in str(error)
                and isinstance(prefixes, dict)
                and "default" not in prefixes
            ):
                document.remarks["files have names with no prefix, which were kept as written"] = 1
                declared = content | {"prefix": prefixes | {"default": "urn:quoth:unprefixed:"}}
                return _parsed(model, declared, document, name)
            reason = str(error)[:400].rstrip(".")
            raise InvalidInput(f"{name} is not valid PROV-JSON: {reason}.") from None
    # The library's plain warning is for a record that it leaves out.
    document.skipped = [str(w.message) for w in raised if w.category is model.ProvWarning]
    return parsed


def _drop_extensions(container: Any, document: Document) -> None:
    """The library refuses a whole file for one record of an extension, such as PROV-Dictionary."""
    for key in list(container) if isinstance(container, dict) else ():
        if key not in KEYS:
            records = container.pop(key)
            members = records.values() if isinstance(records, dict) else [None]
            count = sum(len(each) if isinstance(each, list) else 1 for each in members)
            document.remarks[f"records of type {shown(key)} have no counterpart"] += count


class _Collector:
    def __init__(self, model: Any, document: Document) -> None:
        self._model, self._document = model, document
        self._ids: dict[str, Id] = {}
        self._names: set[str] = set()

    def add(self, type: str, record: Any) -> None:
        if type in ELEMENTS:
            known = self._document.elements[type].setdefault(self._id(record.identifier), {})
            self._merge(known, record.attributes)
            return
        (_, first), (_, second), *others = record.formal_attributes
        given = [(role, value) for role, value in others if value is not None]
        if record.identifier:
            given.append(("id", record.identifier))
        attributes: Attributes = {}
        self._merge(attributes, [*given, *record.extra_attributes])
        rest = {str(r): self._id(v) for r, v in given if isinstance(v, self._model.QualifiedName)}
        ends = [None if party is None else self._id(party) for party in (first, second)]
        self._document.relations[type].append(Relation(type, ends[0], ends[1], rest, attributes))

    def _id(self, name: Any) -> Id:
        """One id an address. Where bundles bind one prefix to two, the second is spelled out."""
        if name.uri not in self._ids:
            short = str(name) if str(name) not in self._names else name.uri
            self._names.add(short)
            self._ids[name.uri] = Id(short, name.uri)
        return self._ids[name.uri]

    def _merge(self, into: Attributes, pairs: Any) -> None:
        for name, value in pairs:
            into.setdefault(str(name), []).append(self._value(value))

    def _value(self, value: Any) -> Any:
        if isinstance(value, self._model.Literal):
            return value.value
        if isinstance(value, datetime):
            try:
                return stamp(value if value.tzinfo else value.replace(tzinfo=UTC))
            except (OverflowError, InvalidInput):
                return value.isoformat()
        if isinstance(value, str | int) or (isinstance(value, float) and isfinite(value)):
            return value
        return str(value)


def fields(attributes: Attributes) -> dict[str, Any]:
    """Each attribute's value, or its distinct values in a fixed order if it has several."""
    distinct = {name: {repr(v): v for v in values} for name, values in sorted(attributes.items())}
    listed = {name: [values[key] for key in sorted(values)] for name, values in distinct.items()}
    return {name: values[0] if len(values) == 1 else values for name, values in listed.items()}
