"""What an erasure takes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from quoth.format import slots
from quoth.format.built_in import SYSTEM_SOURCE
from quoth.format.encoding import Document, shown
from quoth.format.ids import ambiguous
from quoth.ledger import Held, Reader, Snapshot
from quoth.model.claim import Claim
from quoth.model.errors import Erased, InvalidInput, NotFound
from quoth.places import paths_of, stored_name
from quoth.query import recalling

_SHORTEST_TEXT = 4
"""Shorter parts of a claim occur everywhere by chance, so they are not looked for."""


@dataclass(frozen=True)
class Target:
    """What is to be erased. The statement `selection` finds its claims.

    `blocks` are the hashes that would refuse it later. Remnants are found by its `texts`.
    """

    what: str
    selection: str
    parameters: Document
    blocks: list[str]
    texts: list[str]
    sources: list[Document] = field(default_factory=list)
    entity: str | None = None

    @property
    def ids(self) -> list[str]:
        """The claims that were named, whether they are in the graph or in a draft."""
        return list(self.parameters.get("ids", ()))

    @property
    def paths(self) -> list[str]:
        """Every name that its source has had."""
        return self.texts if self.what == "source" else []

    def decisions(self, reader: Reader) -> list[str]:
        """What holds the name but is about no claim: an entity's aliases, a source's places."""
        if self.what == "source":
            return unerased(reader, "erase/places", **self.parameters)
        return unerased(reader, "erase/decisions", name=self.entity) if self.entity else []

    @property
    def source_ids(self) -> list[str]:
        return [node["id"] for node in self.sources]

    def load_notes(self, reader: Reader) -> list[str]:
        if self.what != "source":
            return []
        return unerased(reader, "erase/loads", **self.parameters, sources=self.source_ids)

    def claims(self, reader: Reader) -> list[str]:
        return unerased(reader, self.selection, **self.parameters)


def unerased(reader: Reader, selection: str, **parameters: Any) -> list[str]:
    ids: list[str] = reader.rows(f"erase/ids:{selection}", **parameters)[0]["ids"]
    return ids


def of_claim(reader: Reader, drafts: Sequence[Held], reference: str, all_versions: bool) -> Target:
    claim, reader = _find(reader, drafts, reference)
    if claim.kind == "system" and claim.predicate == "erased":
        raise InvalidInput(f"Claim {claim.id} is the record of an erasure, which must stay.")
    versions = recalling.history(Snapshot(reader), claim.id) if all_versions else [claim]
    left = [version for version in versions if not version.erased]
    if not left:
        raise Erased(f"Claim {claim.id} was erased already.")
    said = [version for version in left if version.kind != "system"]
    triples = ([version.subject, version.predicate, version.object] for version in said)
    values = (part for each in said for part in (each.object, each.quote, *each.fields.values()))
    parts = {part for part in values if isinstance(part, str)}
    return Target(
        "claim",
        "ledger/read/by_id",
        {"ids": [version.id for version in left]},
        sorted({slots.block("claim", triple) for triple in triples}),
        sorted(part for part in parts if len(part) >= _SHORTEST_TEXT),
    )


def _find(reader: Reader, drafts: Sequence[Held], reference: str) -> tuple[Claim, Reader]:
    """A claim of the graph or, failing that, of a draft, with the reader that sees it."""
    try:
        return reader.get(reference), reader
    except NotFound:
        found = []
        for through in (replace(reader, held=held) for held in drafts):
            with suppress(NotFound):
                found.append((through.get(reference), through))
        if not found:
            raise
    if len(found) > 1:
        raise ambiguous(reference, (claim.id for claim, _ in found))
    return found[0]


def of_source(reader: Reader, path: str) -> Target:
    name = stored_name(reader, path)
    if name == SYSTEM_SOURCE:
        raise InvalidInput(f"The source {shown(name)} is quoth's own, and cannot be erased.")
    sources = [row["source"] for row in reader.rows("erase/sources", name=name)]
    paths = paths_of(reader, name)
    blocks = [slots.block("source", each) for each in paths]
    return Target("source", "erase/from_source", {"name": name}, blocks, paths, sources)


def of_entity(name: str) -> Target:
    parameters = {"name": name, "link": None, "predicate": None}
    blocks = [slots.block("entity", name)]
    return Target("entity", "ledger/read/mentions", parameters, blocks, [name], entity=name)
