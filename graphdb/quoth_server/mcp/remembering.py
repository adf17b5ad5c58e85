"""What `record` does: add claims, keep what a restatement leaves out, and find the other values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from quoth import Claim, Correction, Pending, Provenance, Snapshot, Source, Statement, beliefs
from quoth.model.statement import Kind
from quoth.model.times import overlap
from quoth_server.mcp import results
from quoth_server.mcp.arguments import (
    Fields,
    Inputs,
    Quote,
    Rule,
    Scalar,
    Time,
    object_or_value,
    period,
)
from quoth_server.mcp.connection import Connection
from quoth_server.mcp.conversation import CONVERSATION, is_conversation
from quoth_server.mcp.memory import Schemas
from quoth_server.mcp.results import Result

Replace = Annotated[
    bool, Field(description="End the other values that this subject has for this predicate.")
]

_OTHERS = 10
_DETAILS = ("valid_to", "quote", "rule", "derived_from")


class NewClaim(BaseModel):
    """Its parts mean what the arguments of `record` do."""

    model_config = ConfigDict(extra="forbid")

    subject: str
    predicate: str
    object: Scalar = None
    value: Scalar = None
    fields: Fields = None
    quote: Quote = None
    kind: Kind = "fact"
    derived_from: Inputs = None
    rule: Rule = None
    valid_from: Time = None
    valid_to: Time = None
    replace: bool = False

    def statement(self) -> Statement:
        return Statement(
            subject=self.subject,
            predicate=self.predicate,
            object=object_or_value(self.object, self.value),
            fields=self.fields or {},
            kind=self.kind,
            quote=self.quote,
            derived_from=tuple(self.derived_from or ()),
            rule=self.rule,
            **period(self.valid_from, self.valid_to),
        )


def remember(
    connection: Connection, claims: Sequence[NewClaim], source: Source | None, version: str | None
) -> list[Result]:
    """Record the claims in one commit, and say of each what happened and what else stands."""
    before, statements = connection.pin(None), [claim.statement() for claim in claims]
    with connection.repo.transaction() as transaction:
        recorder = _Recorder(Schemas(before, transaction), source, version, statements, set())
        pending = [recorder.add(*each) for each in zip(claims, statements, strict=True)]
    after = connection.pin(transaction.commit)
    return [_result(each, after) for each in pending]


@dataclass
class _Recorder:
    """`together` are all the statements of the call, which do not replace one another."""

    schemas: Schemas
    source: Source | None
    version: str | None
    together: list[Statement]
    replaced: set[str]

    def add(self, given: NewClaim, statement: Statement) -> Pending:
        schemas, transaction = self.schemas, self.schemas.transaction
        as_value, old = given.value is not None, self._restated(statement)
        others = self._to_replace(statement) if given.replace else []
        if old is None:
            version = self.version or schemas.choose(given.predicate, statement.object, as_value)
            by = Provenance(source=self.source or CONVERSATION, schema_version=schemas.use(version))
            if others:
                return transaction.supersede(others, statement, by)
            return transaction.record(statement, by)

        was = old.provenance
        following = schemas.after(old, object=statement.object, as_value=as_value)
        version = schemas.use(self.version or following)
        cited = Source(name=was.stored_name, digest=was.source_digest or "")
        if (added := _added(statement, old)) or others or version != was.schema_version:
            by = Provenance(source=self.source or cited, schema_version=version)
            return transaction.supersede([old.id, *others], Correction(**added), by)
        # Recording it as it stands changes nothing, and counts as confirming it.
        by = Provenance(source=cited, schema_version=version, extractor=was.extractor)
        return transaction.record(old.statement, by)

    def _restated(self, statement: Statement) -> Claim | None:
        """The active claim in which the same source says this already."""
        name = self.source.name if self.source else CONVERSATION
        wanted: Any = statement.object
        for claim in self.schemas.snapshot.claims(
            subject=statement.subject,
            predicate=statement.predicate,
            object=wanted,
            kind=statement.kind,
        ):
            was = claim.provenance
            same = was.source == name or (is_conversation(was.source) and is_conversation(name))
            in_slot = (same and not was.extractor) or self.schemas.holds_one_in_all(claim)
            same_start = claim.valid_from == statement.valid_from
            if in_slot and same_start and claim.key is None and _same_object(claim, statement):
                return claim
        return None

    def _to_replace(self, statement: Statement) -> list[str]:
        topic = (statement.subject, statement.predicate)
        kept = [each for each in self.together if (each.subject, each.predicate) == topic]
        ids = [
            claim.id
            for claim in _others(self.schemas.snapshot, statement)
            if claim.id not in self.replaced and not any(_same_object(claim, it) for it in kept)
        ]
        self.replaced.update(ids)
        return ids


def _added(statement: Statement, old: Claim) -> dict[str, Any]:
    """The parts that a restatement gives, if any of them is news."""
    given = {name: part for name, part in dict(statement).items() if part and name in _DETAILS}
    fields = {name: old.fields.get(name, ...) for name in statement.fields}
    known = ... not in fields.values() and results.text(fields) == results.text(statement.fields)
    inputs = given.get("derived_from", old.derived_from)
    # An input may be given by the start of its id.
    known &= len(inputs) == len(old.derived_from) and all(
        any(id.startswith(each) for id in old.derived_from) for each in inputs
    )
    known &= all(getattr(old, name) == given[name] for name in given.keys() - {"derived_from"})
    return {} if known else given | {"fields": statement.fields}


def _same_object(one: Claim | Statement, other: Claim | Statement) -> bool:
    # In Python, true equals 1.
    return one.object == other.object and isinstance(one.object, bool) == isinstance(
        other.object, bool
    )


def _others(snapshot: Snapshot, said: Claim | Statement) -> Iterator[Claim]:
    """The active claims that give this subject another object for this predicate and time."""
    subject, spellings = beliefs.canonical(snapshot, said.subject), beliefs.spellings
    synonyms = spellings(snapshot, said.object) if isinstance(said.object, str) else []
    for spelling in spellings(snapshot, subject):
        for claim in snapshot.claims(subject=spelling, predicate=said.predicate, kind=said.kind):
            if _same_object(claim, said) or claim.object in synonyms or not overlap(claim, said):
                continue
            # A spelling may mean this subject in one source only.
            if beliefs.canonical(snapshot, spelling, claim.provenance.stored_name) == subject:
                yield claim


def _result(pending: Pending, after: Snapshot) -> Result:
    made = pending.claim
    result: Result = {"outcome": pending.outcome, "claim": results.claim(made)}
    if others := list(islice(_others(after, made), _OTHERS + 1)):
        result["others"] = [_other(claim) for claim in others[:_OTHERS]]
    return result | ({"more_others": True} if len(others) > _OTHERS else {})


def _other(claim: Claim) -> Result:
    shown = {"id", "object", "valid_from", "valid_to", "recorded_at", "judged_wrong"}
    return results.brief(claim, include=shown) | {"source": claim.provenance.source}
