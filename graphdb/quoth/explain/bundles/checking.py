"""Checks a bundle, with no database."""

import json
from collections import defaultdict
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

from quoth.audit.tokens import HeadToken
from quoth.format.encoding import Document
from quoth.format.lines import ITEM_TYPES, require_known_format, verified_header, verified_item
from quoth.format.rebuild import digest_of
from quoth.format.record import Sealed
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Receipt, Source
from quoth.model.statement import Statement


class BundledClaim(Frozen):
    """A claim that a bundle proves was recorded. It has no `statement` if that was erased, or
    withheld. A bundle cannot tell whether the claim is still active."""

    id: str
    commit: int
    recorded_at: datetime
    statement: Statement | None
    provenance: Receipt


class Bundle(Frozen):
    """What a sound bundle holds, oldest first, with `sources` by the id on a receipt.

    It is `anchored` if it was checked against a saved head. Without that it is only consistent with
    itself, as a forgery made from scratch would be.
    """

    head: str
    anchored: bool
    chosen: tuple[str, ...]
    claims: tuple[BundledClaim, ...]
    sources: dict[str, Source]


def verify_bundle(path: str | PathLike[str], *, expect: str | None = None) -> Bundle:
    """Check a bundle's hashes, and that nothing its claims rest on is missing.

    `expect` is a head token that you trust, from a commit between the bundle's newest claim and
    its own head. Whatever does not check raises `InvalidInput`, which says where.
    """
    check, where = _Check(None if expect is None else HeadToken.parse(expect)), str(path)
    try:
        with Path(path).open(encoding="utf-8", newline="\n") as file:
            for number, line in enumerate(file, 1):
                where = f"{path}:{number}"
                check.line(json.loads(line))
        where = str(path)
        return check.result()
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    except InvalidInput as error:
        raise InvalidInput(f"{where}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InvalidInput(f"{where}: This is not a bundle, or it is damaged.") from None


class _Check:
    def __init__(self, saved: HeadToken | None) -> None:
        self.saved = saved
        self.opening: Document | None = None
        self.header: Document | None = None
        self.reached: HeadToken | None = None
        self.at_saved: HeadToken | None = None
        self.pending: list[tuple[str, Sealed]] = []
        self.items: dict[str, dict[str, Sealed]] = defaultdict(dict)
        self.times: dict[int, str] = {}

    def line(self, line: Any) -> None:
        if self.opening is None:
            if line["type"] != "bundle":
                raise InvalidInput("This is not a bundle. `quoth bundle create` writes one.")
            require_known_format(line["format"])
            self.opening = line
        elif line["type"] in ITEM_TYPES:
            self.pending.append((line["type"], verified_item(line)))
        elif line["type"] == "commit":
            self._commit(line)
        else:
            raise InvalidInput("A bundle has no such kind of line.")

    def _commit(self, line: Document) -> None:
        hash = verified_header(line["header"], self.header)
        header = self.header = line["header"]
        number = header["number"]
        self.reached = HeadToken.of(number, hash)
        if self.saved and self.saved.commit == number:
            self.at_saved = self.reached
        if not self.pending and "contents" not in line:
            return
        if digest_of(line["contents"]) != header["contents"]:
            raise InvalidInput(f"Commit {number} does not hold what was hashed.")
        digests = {type: set(line["contents"][f"{type}s"]) for type in ITEM_TYPES}
        for type, item in self.pending:
            if item.digest not in digests[type]:
                raise InvalidInput(f"Commit {number} did not write {type} {item.envelope['id']}.")
            self.items[type][item.envelope["id"]] = item
        self.times[number] = header["recorded_at"]
        self.pending.clear()

    def result(self) -> Bundle:
        if self.opening is None or not self.opening["chosen"]:
            raise InvalidInput("This is not a bundle: it holds no claims.")
        if self.pending or self.reached is None or str(self.reached) != self.opening["head"]:
            raise InvalidInput("The bundle does not end at its head. Was it cut short?")
        self._require_whole(self.opening["chosen"])
        if self.saved:
            self._require_saved(self.saved, self.reached)
        sources = {
            id: Source(**item.payload, produced_by=item.envelope.get("produced_by"))
            for id, item in self.items["source"].items()
            if item.payload
        }
        return Bundle(
            head=str(self.reached),
            anchored=self.saved is not None,
            chosen=self.opening["chosen"],
            claims=tuple(self._claim(item, sources) for item in self.items["claim"].values()),
            sources=sources,
        )

    def _require_whole(self, chosen: list[str]) -> None:
        needed = [("claim", id) for id in chosen]
        for item in self.items["claim"].values():
            envelope = item.envelope
            behind = (*envelope.get("derived_from", ()), *envelope.get("about_claims", ()))
            needed += [("receipt", envelope["receipt"]), *(("claim", id) for id in behind)]
        needed += [("source", each.envelope["source"]) for each in self.items["receipt"].values()]
        for item in self.items["source"].values():
            if effect := item.envelope.get("produced_by"):
                needed.append(("claim", effect))
        for type, id in needed:
            if id not in self.items[type]:
                raise InvalidInput(f"The {type} {id} belongs in the bundle, and is missing.")

    def _require_saved(self, saved: HeadToken, reached: HeadToken) -> None:
        if saved.commit > reached.commit:
            raise InvalidInput(
                f"The bundle ends at commit {reached.commit}, before the saved head. "
                f"Ask for one made with --as-of {saved.commit}, or later."
            )
        if saved.commit < (newest := max(self.times)):
            raise InvalidInput(
                f"The saved head is from commit {saved.commit}, so it cannot vouch for commit "
                f"{newest}. Use one from commit {newest} to {reached.commit}."
            )
        if self.at_saved != saved:
            raise InvalidInput(
                f"Commit {saved.commit} is not the saved one: the bundle has {self.at_saved}. "
                "It is from another graph, or the history was rewritten."
            )

    def _claim(self, item: Sealed, sources: dict[str, Source]) -> BundledClaim:
        envelope, statement = item.envelope, None
        if item.payload:
            content = {k: v for k, v in item.payload["content"].items() if k != "entity"}
            inputs = envelope.get("derived_from", ())
            statement = Statement(**content, kind=envelope["kind"], derived_from=inputs)
        receipt = self.items["receipt"][envelope["receipt"]]
        source = sources.get(receipt.envelope["source"])
        named = ("id", "run", "schema_version", "agent", "extractor")
        return BundledClaim(
            id=envelope["id"],
            commit=envelope["commit"],
            recorded_at=datetime.fromisoformat(self.times[envelope["commit"]]),
            statement=statement,
            provenance=Receipt(
                **{name: receipt.envelope.get(name) for name in named},
                **(receipt.payload or {}),
                source=source.name if source else "",
                source_id=receipt.envelope["source"],
                source_digest=source.digest if source else None,
            ),
        )
