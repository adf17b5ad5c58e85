"""Finds the claims and sources that signals are about, and their versions."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from quoth.format.encoding import shown
from quoth.format.nodes import source_version
from quoth.ledger import PAGE, Reader
from quoth.model import limits
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.provenance import Source
from quoth.usage.values import Entry

Versions = tuple[str, ...]
"""The ids of all of an entry's versions, oldest first."""


def describe(reader: Reader, ids: Iterable[str]) -> dict[str, Entry]:
    """The entries with these whole ids. Unknown ones are left out."""
    remaining, found = iter(dict.fromkeys(ids)), {}
    while page := list(islice(remaining, PAGE)):
        for row in reader.rows("usage/entries", of={"ids": page}):
            # A schema may give `confidence` any meaning, so only a number from 0 to 1 is taken.
            given = row.pop("confidence")
            usable = type(given) in (int, float) and 0 <= given <= 1
            found[row["id"]] = Entry(**row, confidence=given if usable else None)
    return found


def versions(reader: Reader, ids: Iterable[str]) -> dict[str, Versions]:
    """The versions of each of these entries, under the id of every one of those versions."""
    found: dict[str, Versions] = {}
    remaining = (id for id in ids if id not in found)
    while page := list(islice(remaining, 100)):
        for row in reader.rows("usage/versions", of={"ids": page}):
            chain = tuple(row["versions"] or [row["id"]])
            found.update(dict.fromkeys(chain, chain))
    return found


def resolve(reader: Reader, claims: Sequence[str], sources: Sequence[str | Source]) -> list[Entry]:
    """The entries that a user means, in order and once each, or `NotFound`."""
    if isinstance(claims, str) or isinstance(sources, str | Source):
        raise InvalidInput("Give claims and sources as lists, even if there is only one.")
    limits.check("A record", len(claims) + len(sources), limits.INPUTS, "entries")
    whole = {id for id, entry in describe(reader, claims).items() if entry.type == "claim"}
    ids = [claim if claim in whole else reader.get(claim).id for claim in claims]
    ids += _source_ids(reader, sources)
    found = describe(reader, ids)
    for id in ids:
        if id not in found:
            raise InvalidInput(f"Claim {id} is a system claim. Usage is kept for your own claims.")
    return [found[id] for id in dict.fromkeys(ids)]


def _source_ids(reader: Reader, sources: Sequence[str | Source]) -> list[str]:
    if not sources:
        return []
    wanted = [Source(name=source) if isinstance(source, str) else source for source in sources]
    ids = _versions_meant(reader, wanted)
    for index, source in enumerate(wanted):
        # Its name may be the path of a document that has moved.
        if ids[index] is None or source.digest is None:
            for moved in reader.rows("ledger/read/stored_name", path=source.name):
                (ids[index],) = _versions_meant(reader, [source.model_copy(update=moved)])
        if ids[index] is None:
            digest = f" with digest {source.digest}" if source.digest else ""
            raise NotFound(
                f"There is no source {shown(source.name)}{digest} in graph {reader.graph} as of "
                f"commit {reader.commit}. Give its whole name or id, or load it first."
            )
    return ids


def _versions_meant(reader: Reader, sources: Sequence[Source]) -> list[Any]:
    references = [[it.name, source_version(reader.graph, it.name, it.digest)] for it in sources]
    return [row["id"] for row in reader.rows("usage/sources", of={"references": references})]
