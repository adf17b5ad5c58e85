"""The claims that the tool `record` takes, and what it says of each afterwards."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from quoth import Claim, Pending, Snapshot, Source, Statement, memory
from quoth.model.statement import Kind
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
from quoth_server.mcp.results import Result

Replace = Annotated[
    bool, Field(description="End the other values that this subject has for this predicate.")
]

_OTHERS = 10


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
    connection: Connection,
    claims: Sequence[NewClaim],
    source: Source | str | None,
    version: str | None,
) -> list[Result]:
    """Record the claims in one commit, and say of each what happened and what else stands."""
    sayings = [memory.Saying(c.statement(), c.value is not None, c.replace) for c in claims]
    pending, commit = memory.remember(connection.repo, sayings, source, version)
    after = connection.pin(None if connection.client.draft else commit)
    return [_result(each, after) for each in pending]


def _result(pending: Pending, after: Snapshot) -> Result:
    made = pending.claim
    result: Result = {"outcome": pending.outcome, "claim": results.claim(made)}
    if others := list(islice(memory.other_values(after, made), _OTHERS + 1)):
        result["others"] = [_other(claim) for claim in others[:_OTHERS]]
    return result | ({"more_others": True} if len(others) > _OTHERS else {})


def _other(claim: Claim) -> Result:
    shown = {"id", "object", "valid_from", "valid_to", "recorded_at", "judged_wrong"}
    return results.brief(claim, include=shown) | {"source": claim.provenance.source}
