"""The tools that write. Their docstrings are what the agent is told."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from quoth import Claim, Correction, InvalidInput, Provenance, Schema, Snapshot, usage
from quoth.memory import CONVERSATION, Schemas, step
from quoth.model.schema import NestedPredicate
from quoth.model.statement import Kind
from quoth.query import recalling
from quoth_server.mcp import results
from quoth_server.mcp.arguments import (
    Fields,
    Id,
    Inputs,
    Object,
    Quote,
    Rule,
    Said,
    SourceName,
    SourceText,
    Time,
    Value,
    Version,
    Work,
    object_or_value,
    period,
)
from quoth_server.mcp.connection import Connection
from quoth_server.mcp.recording import NewClaim, Replace, remember
from quoth_server.mcp.results import Result

Reason = Annotated[str, Field(description="Why, in a sentence. It is kept on the receipt.")]
Wrong = Annotated[
    bool, Field(description="It was never true: do not believe it if its source says it again.")
]
Clear = Annotated[
    list[Literal["quote", "derived_from"]] | None, Field(description="Parts to remove.")
]
Entries = Annotated[list[str] | None, Field(max_length=100)]

_CLEARED = {"quote": None, "derived_from": ()}

_NO_USAGE: Result = {"uses": [], "note": "Usage is not recorded while you work in a draft."}
"""It would reach the graph unreviewed, and could tell of what the draft holds."""


@dataclass
class WriteTools:
    connection: Connection

    def record(
        self,
        subject: Annotated[
            str | None, Field(description="The thing that it is about: checkout-api.")
        ] = None,
        predicate: Annotated[
            str | None, Field(description="A short relation: caused-by, owner, note.")
        ] = None,
        object: Object = None,
        value: Value = None,
        fields: Fields = None,
        replace: Replace = False,
        claims: Annotated[
            list[NewClaim] | None,
            Field(min_length=1, max_length=50, description="Or several claims: all or none."),
        ] = None,
        said: Said = None,
        source: SourceName = CONVERSATION,
        source_text: SourceText = None,
        quote: Quote = None,
        schema_version: Version = None,
        kind: Kind = "fact",
        derived_from: Inputs = None,
        rule: Rule = None,
        valid_from: Time = None,
        valid_to: Time = None,
    ) -> Result:
        """Remember something, as a claim: a `subject`, a `predicate`, and an `object` or `value`.
        No schema or set-up comes first. Give the user's words as `said`, or name the `source`.
        Saying it again is harmless, and keeps its fields. The result lists as `others` the values
        that also stand; if they no longer hold, call again with `replace`."""
        parts: dict[str, Any] = {"subject": subject, "predicate": predicate, "object": object}
        parts |= {"value": value, "fields": fields, "quote": quote, "derived_from": derived_from}
        parts |= {"rule": rule, "valid_from": valid_from, "valid_to": valid_to}
        parts |= {"kind": None if kind == "fact" else kind, "replace": replace or None}
        given = {name: part for name, part in parts.items() if part is not None}
        if claims and given:
            raise InvalidInput(f"With `claims`, give `{next(iter(given))}` inside each of them.")
        if not claims and (subject is None or predicate is None):
            raise InvalidInput("Give a `subject` and a `predicate`, or several `claims`.")
        version = schema_version or self.connection.client.schema_version
        named = None if source == CONVERSATION else source
        with step(self.connection.repo, said, named, source_text) as cited:
            made = remember(self.connection, claims or [NewClaim(**given)], cited, version)
        return {"results": made} if claims else made[0]

    def supersede(
        self,
        id: Id,
        reason: Reason,
        subject: str | None = None,
        predicate: str | None = None,
        object: Object = None,
        value: Value = None,
        fields: Fields = None,
        said: Said = None,
        source: Annotated[
            str | None, Field(description="Only if you learned it elsewhere.")
        ] = None,
        source_text: SourceText = None,
        quote: Quote = None,
        schema_version: Version = None,
        derived_from: Inputs = None,
        rule: Rule = None,
        valid_from: Time = None,
        valid_to: Time = None,
        clear: Clear = None,
        wrong: Wrong = False,
    ) -> Result:
        """Correct or update a claim. Claims are never edited: this records a new version, and keeps
        the old one as history. Give only what changes; `fields` are merged, and null removes one.
        The rest stays, source and derivation too, unless you `clear` it. If someone replaced the
        claim first, the error has their `successor_id`: read that first."""
        repo, before = self.connection.repo, self.connection.pin(None)
        old, fields, new = before.get(id), fields or {}, object_or_value(object, value)
        parts: dict[str, Any] = {"subject": subject, "predicate": predicate, "object": new}
        parts |= {"rule": rule, "derived_from": derived_from, **period(valid_from, valid_to)}
        given = {
            name: part for name, part in (parts | {"quote": quote}).items() if part is not None
        }
        cleared: dict[str, Any] = {name: _CLEARED[name] for name in clear or ()}
        correction = Correction(
            **(cleared | given),
            fields={name: part for name, part in fields.items() if part is not None},
            unset=tuple(name for name in old.fields if fields.get(name, ...) is None),
        )
        version = schema_version or self.connection.client.schema_version
        with step(repo, said, source, source_text) as cited, repo.transaction() as transaction:
            schemas = Schemas(before, transaction)
            version = version or schemas.after(old, predicate, new, as_value=value is not None)
            by = Provenance(source=cited, schema_version=schemas.use(version), reason=reason)
            pending = transaction.supersede(old.id, correction, by, wrong=wrong)
        return {"claim": results.claim(pending.claim)} | _informed(before, old)

    def retract(
        self,
        id: Id,
        reason: Reason,
        said: Said = None,
        source: SourceName = CONVERSATION,
        wrong: Wrong = False,
    ) -> Result:
        """Withdraw a claim that is wrong or no longer holds, when nothing takes its place. It stays
        in history. If you know what is right instead, use `supersede`."""
        repo, before = self.connection.repo, self.connection.pin(None)
        with step(repo, said, source) as cited:
            by = Provenance(source=cited, reason=reason)
            ended = repo.retract(id, by, wrong=wrong)
        return {"claim": results.claim(ended)} | _informed(before, ended)

    def usage_used(
        self,
        work: Work,
        claims: Entries = None,
        sources: Entries = None,
        document: Annotated[str | None, Field(description="Which file of the work.")] = None,
        withdraw: Annotated[bool, Field(description="Take back a mistaken use.")] = False,
    ) -> Result:
        """Record which claims (by id) and sources (by id or name) informed a piece of work. List
        only what shaped the result, not all that you read. Repeating it is harmless."""
        if self.connection.client.draft:
            return _NO_USAGE
        if withdraw:
            repo = self.connection.repo
            uses = usage.withdraw_use(repo, work, claims=claims or (), sources=sources or ())
            return {"withdrawn": [results.use(each) for each in uses]}
        uses = usage.record_use(
            self.connection.repo,
            work,
            claims=claims or (),
            sources=sources or (),
            document=document,
        )
        return {"uses": [results.use(each) for each in uses]}

    def usage_outcome(
        self,
        work: Work,
        outcome: usage.Outcome,
        note: str | None = None,
        claims: Entries = None,
        sources: Entries = None,
    ) -> Result:
        """Record how a piece of work turned out, once you know, for all that `usage_used` listed or
        only for the claims and sources given. Search then favours what helped, and flags what
        misled. A later outcome corrects an earlier one."""
        if self.connection.client.draft:
            return _NO_USAGE
        repo = self.connection.repo
        uses = usage.record_outcome(
            repo, work, outcome, note=note, claims=claims or (), sources=sources or ()
        )
        return {"uses": [results.use(each) for each in uses]}

    def schema_add(
        self,
        version: str,
        predicates: dict[str, NestedPredicate],
        follows: Annotated[str | None, Field(description="The version that it replaces.")] = None,
    ) -> Result:
        """Add a schema version, so that claims are checked against it. Do this only when asked:
        `record` needs none, and a version can never be changed. Cardinality `many` keeps all
        objects, `one` a single object for each source, and `latest` a single one in all."""
        self.connection.repo.define(Schema(version=version, follows=follows, predicates=predicates))
        return {"version": version}


def _informed(snapshot: Snapshot, ended: Claim) -> Result:
    """The work that rested on a claim, and may need another look now that it has ended."""
    if recalling.is_held(snapshot, ended):
        return {}
    found = usage.lineage(snapshot, claim=ended.id, limit=10)
    if not found.uses:
        return {}
    return {"informed": [results.use(each) for each in found.uses], "total_uses": found.total_uses}
