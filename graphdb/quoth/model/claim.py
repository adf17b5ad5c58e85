"""A recorded statement, as one snapshot sees it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field, JsonValue

from quoth.model.base import Frozen
from quoth.model.errors import Erased
from quoth.model.provenance import Receipt
from quoth.model.statement import Kind, Statement

Status = Literal["active", "superseded", "retracted"]

QuoteMatch = Literal["exact", "whitespace", "not_found"]


class Claim(Frozen):
    """A statement with its receipt. Status and links are as of the snapshot that read it.

    It was active from `recorded_at` until `ended_at`. `retracted_by` is the receipt of its
    retraction. An erased claim keeps its id, links and receipt, and has no content.

    `page` is where the quote starts, from 1, in the version of a paged source that the receipt
    cites. Only a claim that was read from a snapshot has it, so it is no part of equality.

    `judged_wrong` says whether a reviewer's verdict keeps it from being believed. It is None
    unless the claim was read through `quoth.beliefs.marked`. It is in JSON only where it is true,
    and is no part of equality.
    """

    id: str
    subject: str
    predicate: str
    object: Any = None
    fields: dict[str, Any]
    kind: Kind
    status: Status
    commit: int
    recorded_at: datetime
    ended_commit: int | None = None
    ended_at: datetime | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    superseded_by: str | None = None
    supersedes: tuple[str, ...] = ()
    restores: str | None = None
    provenance: Receipt
    retracted_by: Receipt | None = None
    key: str | None = None
    name: str | None = None
    quote: str | None = None
    span: tuple[int, int] | None = None
    quote_match: QuoteMatch | None = None
    page: int | None = Field(default=None, exclude_if=lambda page: page is None)
    rule: str | None = None
    derived_from: tuple[str, ...] = ()
    erased: bool = False
    judged_wrong: bool | None = Field(default=None, exclude_if=lambda wrong: not wrong)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Claim):
            return NotImplemented
        ignored = {"judged_wrong": None, "page": None}
        return vars(self) | ignored == vars(other) | ignored

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def statement(self) -> Statement:
        """What the claim says, ready to be recorded again."""
        if self.erased:
            raise Erased(f"Claim {self.id} was erased, so it has no content.")
        return Statement(**{name: getattr(self, name) for name in Statement.model_fields})

    def with_fields(self, /, **fields: JsonValue) -> Statement:
        """Its statement with these fields added or replaced, to supersede it with."""
        return self.statement.with_fields(**fields)


class Change(Frozen):
    """One difference between two moments: what was active `before`, and what is `after`."""

    outcome: Literal["created", "superseded", "retracted"]
    before: Claim | None = None
    after: Claim | None = None
