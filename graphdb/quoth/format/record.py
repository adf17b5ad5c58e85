"""A commit as a document: what is hashed, written, audited and exported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from quoth.format.encoding import Document, canonical, digest, random_hex

FORMAT = 1

BEGINNING = "0001-01-01T00:00:00.000000Z"
"""A graph's clock before any user's claim."""

SALT_DIGITS = 32

_POSITION_BITS = 20
MAX_CLAIMS = 1 << _POSITION_BITS


def place(commit: int, position: int = 0) -> int:
    """A claim's place in the order of writing, stored as `quoth_seq`."""
    return commit << _POSITION_BITS | position


def commit_of(place: int) -> int:
    return place >> _POSITION_BITS


def salted(salt: str, payload: Document) -> str:
    """A payload's digest. Once the salt is gone, no guess at the payload can be confirmed."""
    return digest(salt + canonical(payload))


@dataclass(slots=True)
class Sealed:
    """A claim, receipt or source: an envelope, and a salted payload that can be erased.

    The envelope holds the payload's digest, as "payload", and `digest` is the envelope's own.
    """

    envelope: Document
    digest: str
    payload: Document | None
    salt: str | None

    @classmethod
    def of(cls, envelope: Document, payload: Document, text: str = "", salt: str = "") -> "Sealed":
        """Seal a new item. The payload's canonical `text` and an unused `salt` may be at hand."""
        salt = salt or random_hex(SALT_DIGITS)
        envelope["payload"] = digest(salt + text) if text else salted(salt, payload)
        return cls(envelope, digest(canonical(envelope)), payload, salt)


@dataclass
class CommitRecord:
    """All that one commit wrote. Times are stamps; `schemas` are canonical definitions.

    `child_of` holds [child, parent] pairs, and `erases` holds [node, id, payload digest].
    """

    number: int
    id: str
    recorded_at: str
    written_at: str
    clock: str
    previous: str | None
    format: int = FORMAT
    schemas: list[str] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    child_of: list[list[str]] = field(default_factory=list)
    sources: list[Sealed] = field(default_factory=list)
    receipts: list[Sealed] = field(default_factory=list)
    claims: list[Sealed] = field(default_factory=list)
    erases: list[list[str]] = field(default_factory=list)

    def contents(self) -> Document:
        """What was written, with each item standing as its digest."""
        return {
            "schemas": self.schemas,
            "runs": self.runs,
            "child_of": self.child_of,
            "sources": [item.digest for item in self.sources],
            "receipts": [item.digest for item in self.receipts],
            "claims": [item.digest for item in self.claims],
            "erases": self.erases,
        }

    @cached_property
    def header(self) -> Document:
        """The link of the hash chain, which can be checked without the contents."""
        return {
            "format": self.format,
            "number": self.number,
            "id": self.id,
            "recorded_at": self.recorded_at,
            "written_at": self.written_at,
            "clock": self.clock,
            "previous": self.previous,
            "contents": digest(canonical(self.contents())),
        }

    @cached_property
    def hash(self) -> str:
        return digest(canonical(self.header))


Range = list[int]
"""The first and last place of a stretch of the order of writing."""


def ranges(places: Iterable[int]) -> list[Range]:
    """Places, sorted and joined into stretches."""
    return joined((each, each) for each in sorted(places))


def joined(stretches: Iterable[Sequence[int]]) -> list[Range]:
    """Sorted stretches, with those that touch or overlap made one."""
    whole: list[Range] = []
    for first, last in stretches:
        if not whole or first > whole[-1][1] + 1:
            whole.append([first, last])
        elif last > whole[-1][1]:
            whole[-1][1] = last
    return whole
