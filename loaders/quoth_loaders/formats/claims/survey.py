"""A first reading of a claim list: its receipts, its history, and the schemas that it needs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from quoth.model.errors import InvalidInput
from quoth.model.provenance import Provenance
from quoth.model.schema import ANY, BUILT_IN, Predicate, Schema
from quoth_loaders.cell_values import is_placeholder
from quoth_loaders.cells import as_name
from quoth_loaders.formats.claims.history import History, in_history
from quoth_loaders.formats.claims.parts import Entries
from quoth_loaders.inferred import inferred_version
from quoth_loaders.options import Options

_LISTED = 200
"""Predicates, and fields of each, that an inferred schema lists. "*" covers the rest."""

_VERSIONS = 100
_NUMBERED = re.compile(r"(.*?)(\d{1,9}(?:\.\d{1,9})*)")
_OPEN: dict[str, dict[str, Any]] = {ANY: {}}


@dataclass
class _Seen:
    fields: dict[str, set[str]] = field(default_factory=dict)
    valued: dict[str, str] = field(default_factory=dict)
    """The predicates that hold values, each with the place that shows it."""
    listed: dict[str, str] = field(default_factory=dict)
    """Likewise, those that have a list of names as an object."""
    names: Counter[str] = field(default_factory=Counter)
    values: Counter[str] = field(default_factory=Counter)
    """How many of each predicate's objects could be names, and how many could not."""


class ClaimsSurvey:
    """`receipts` says whether the file carries its own, and `sources` whether it cites any.

    `valued` holds the predicates that were inferred to hold values, each with the place why.
    `keeps_lists` says that lists of names are among those values, because the graph has them so.
    `odd` holds those that link although some object is no name, each with the first such place.
    `linking` tells, for each predicate that a source has in the graph, whether it links.
    """

    def __init__(
        self,
        entries: Entries,
        options: Options,
        defined: Mapping[str, Schema],
        linking: Callable[[str | None], Mapping[str, bool]],
    ) -> None:
        self.history = History()
        seen: dict[str | None, _Seen] = defaultdict(_Seen)
        named = entries.headed
        self.has_rows = self.has_objects = self.has_fields = self.has_short_rows = False
        self.first_source: str | None = None
        for where, parts, fields, problem in entries:
            named.update(parts)
            if problem:
                continue
            self.has_rows = True
            self.has_fields = self.has_fields or not fields.keys() <= {"confidence"}
            self.has_short_rows = self.has_short_rows or entries.is_short
            self.has_objects = self.has_objects or parts.get("object") is not None
            if self.first_source is None and "source" in parts:
                self.first_source = text(parts["source"])
            version = text(parts.get("schema_version")) or options.schema_version
            if version not in defined and (predicate := text(parts.get("predicate"))):
                self._note(seen[version], predicate, where, parts, fields)
                if len(seen) > _VERSIONS:
                    raise InvalidInput(
                        f"{entries.records.file.name} names over {_VERSIONS} schema versions that "
                        "are not defined. Check its schema_version, or define them first."
                    )
            if "status" in parts or "supersedes" in parts or "superseded_by" in parts:
                try:
                    self.history.note(parts, fields)
                except InvalidInput:
                    # The second reading meets the same fault, and reports it with its line.
                    continue
        self.history.settle(entries)
        self.odd: dict[str, str] = {}
        for each in seen.values():
            mixed = [name for name in each.valued if each.names[name]]
            before = linking(self.first_source) if mixed else {}
            for name in mixed:
                if before.get(name, each.names[name] >= each.values[name]):
                    self.odd[name] = each.valued.pop(name)
        self.named = named
        self.receipts = not named.isdisjoint(("run", "schema_version", "provenance"))
        self.sources = "source" in named
        self.version = options.schema_version
        """The schema version of the rows that name none."""
        self.schemas = _named(seen, defined)
        self.keeps_lists = False
        if options.schema_version is None and not self.receipts:
            # A graph that has this file's lists as values goes on reading them so.
            if inferred_version("claims", [*seen[None].valued | seen[None].listed]) in defined:
                self.keeps_lists = bool(seen[None].listed.keys() - seen[None].valued.keys())
                seen[None].valued |= seen[None].listed
            unnamed = _unnamed(seen[None])
            self.version = unnamed.version
            self.schemas[unnamed.version] = defined.get(unnamed.version, unnamed)
        self.valued = {name: where for each in seen.values() for name, where in each.valued.items()}

    @staticmethod
    def _note(
        seen: _Seen, predicate: str, where: str, parts: dict[str, Any], fields: dict[str, Any]
    ) -> None:
        if isinstance(value := parts.get("object"), str):
            seen.names[predicate] += not is_placeholder(value)
        elif lists_names(parts):
            seen.names[predicate] += 1
            seen.listed.setdefault(predicate, where)
        elif value is not None:
            seen.values[predicate] += 1
            seen.valued.setdefault(predicate, where)
        if predicate in seen.fields or len(seen.fields) < _LISTED:
            names = seen.fields.setdefault(predicate, set())
            if len(names) < _LISTED:
                names.update(fields)


def lists_names(parts: dict[str, Any]) -> bool:
    """Whether a row's object is a list of names, which can be as many claims. Null is no name.

    A row with a key, or with a place in history, stands for one claim.
    """
    value = parts.get("object")
    if not isinstance(value, list) or not all(isinstance(member, str | None) for member in value):
        return False
    try:
        return parts.get("key") in (None, "") and not in_history(parts)
    except InvalidInput:
        return False


def text(value: Any) -> str | None:
    """A name given as text or a number, trimmed."""
    value = value if isinstance(value, str) else as_name(value)
    return value.strip() or None if isinstance(value, str) else None


def _predicates(seen: _Seen, listed: Iterable[str]) -> dict[str, Predicate]:
    return {
        name: Predicate(
            object={} if name in seen.valued else "entity",
            fields={field: {} for field in sorted(seen.fields.get(name, ())) if _sound(field)}
            | _OPEN,
        )
        for name in sorted(listed)
        if _sound(name)
    }


def _sound(name: str) -> bool:
    return len(name) <= _LISTED and name.isprintable()


def _unnamed(seen: _Seen) -> Schema:
    return Schema(
        version=inferred_version("claims", sorted(seen.valued)),
        description="Inferred from a list of claims: any predicate, with any fields.",
        predicates={ANY: Predicate(fields=_OPEN)}
        | _predicates(_Seen(valued=seen.valued), seen.valued),
    )


def _named(seen: dict[str | None, _Seen], defined: Mapping[str, Schema]) -> dict[str, Schema]:
    """Each lists what the file holds, and stays open: the next file may hold more."""
    versions = sorted((v for v in seen if v and _definable(v)), key=_order)
    schemas: dict[str, Schema] = {}
    for version in versions:
        stem, number = _order(version)
        earlier = [v for v in (*defined, *schemas) if (stem, ()) < _order(v) < (stem, number)]
        found = seen[version]
        schemas[version] = Schema(
            version=version,
            follows=max(earlier, key=_order, default=None),
            description="Inferred from a list of claims. Other predicates and fields are allowed.",
            predicates={ANY: Predicate(fields=_OPEN)}
            | _predicates(found, {*found.fields, *found.valued}),
        )
    return schemas


def _definable(version: str) -> bool:
    try:
        Provenance(schema_version=version)
    except InvalidInput:
        return False
    return not version.startswith(BUILT_IN)


def _order(version: str) -> tuple[str, tuple[int, ...]]:
    """Such as ("v", (2,)) for v2, so that v10 comes after it."""
    found = _NUMBERED.fullmatch(version)
    return (found[1], tuple(map(int, found[2].split(".")))) if found else (version, ())
