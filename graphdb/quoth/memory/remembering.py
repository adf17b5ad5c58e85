"""Adds claims, keeps what a restatement leaves out, and finds the other values that stand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from quoth import beliefs
from quoth.format.encoding import canonical
from quoth.ledger import Pending, Repository, Snapshot
from quoth.memory.conversation import CONVERSATION, is_conversation
from quoth.memory.schemas import Schemas
from quoth.model.claim import Claim
from quoth.model.correction import Correction
from quoth.model.provenance import Provenance, Source
from quoth.model.statement import Statement
from quoth.model.times import overlap
from quoth.query import recalling

_DETAILS = ("valid_to", "quote", "rule", "derived_from")


class Saying(NamedTuple):
    """A statement whose object may be meant `as_value`, and which may `replace` other values."""

    statement: Statement
    as_value: bool
    replace: bool


def remember(
    repo: Repository, sayings: Sequence[Saying], source: Source | str | None, version: str | None
) -> tuple[list[Pending], int | None]:
    """Record the statements together. Gives what became of each, and the commit."""
    before, statements = repo.now(), [each.statement for each in sayings]
    with repo.transaction() as transaction:
        recorder = _Recorder(Schemas(before, transaction), source, version, statements, set())
        pending = [recorder.add(*each) for each in sayings]
    return pending, transaction.commit


@dataclass
class _Recorder:
    """`together` are all the statements of the call, which do not replace one another."""

    schemas: Schemas
    source: Source | str | None
    version: str | None
    together: list[Statement]
    replaced: set[str]

    def add(self, statement: Statement, as_value: bool, replace: bool) -> Pending:
        schemas, transaction = self.schemas, self.schemas.transaction
        old = self._restated(statement)
        others = self._to_replace(statement) if replace else []
        if old is None:
            version = self.version or schemas.choose(
                statement.predicate, statement.object, as_value
            )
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
        name = self.source.name if isinstance(self.source, Source) else self.source or CONVERSATION
        wanted: Any = statement.object
        for claim in recalling.claims(
            self.schemas.snapshot,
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
            for claim in other_values(self.schemas.snapshot, statement)
            if claim.id not in self.replaced and not any(_same_object(claim, it) for it in kept)
        ]
        self.replaced.update(ids)
        return ids


def _added(statement: Statement, old: Claim) -> dict[str, Any]:
    """The parts that a restatement gives, if any of them is news."""
    given = {name: part for name, part in dict(statement).items() if part and name in _DETAILS}
    fields = {name: old.fields.get(name, ...) for name in statement.fields}
    known = ... not in fields.values() and canonical(fields) == canonical(statement.fields)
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


def other_values(snapshot: Snapshot, said: Claim | Statement) -> Iterator[Claim]:
    """The active claims that give this subject another object for this predicate and time."""
    subject, spellings = beliefs.canonical(snapshot, said.subject), beliefs.spellings
    synonyms = spellings(snapshot, said.object) if isinstance(said.object, str) else []
    for spelling in spellings(snapshot, subject):
        for claim in recalling.claims(
            snapshot, subject=spelling, predicate=said.predicate, kind=said.kind
        ):
            if _same_object(claim, said) or claim.object in synonyms or not overlap(claim, said):
                continue
            # A spelling may mean this subject in one source only.
            if beliefs.canonical(snapshot, spelling, claim.provenance.stored_name) == subject:
                yield claim
