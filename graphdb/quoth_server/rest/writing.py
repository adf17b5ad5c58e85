"""The writes whose bodies or answers differ from the arguments or results in Python."""

from typing import Annotated, Any, Literal

from pydantic import Field

from quoth import (
    Claim,
    Correction,
    InvalidInput,
    Pending,
    Provenance,
    Repository,
    Schema,
    Statement,
    Transaction,
)
from quoth.model.base import Moment
from quoth_server.access import Service
from quoth_server.rest.context import MAX_LIMIT, Body, Result
from quoth_server.rest.routes import Routes

router = Routes(tags=["Writing"])

Wrong = Annotated[
    bool, Field(description="Also record the agent's verdict `wrong` on the claim that is ended.")
]


class NewClaim(Body):
    action: Literal["record"] = "record"
    statement: Statement
    provenance: Provenance | None = None


class Supersede(Body):
    """Give the whole new `statement`, or a `correction`, with only the parts that change."""

    action: Literal["supersede"] = "supersede"
    id: str | list[str] = Field(description="The claim to replace, or several to merge.")
    statement: Statement | None = None
    correction: Correction | None = None
    provenance: Provenance | None = None
    wrong: Wrong = False


class Retract(Body):
    action: Literal["retract"] = "retract"
    id: str
    provenance: Provenance | None = None
    wrong: Wrong = False


class Batch(Body):
    """`provenance` fills in what the changes' own leave out. `at` dates the commit in the past."""

    changes: list[Annotated[NewClaim | Supersede | Retract, Field(discriminator="action")]] = Field(
        min_length=1, max_length=MAX_LIMIT
    )
    provenance: Provenance | None = None
    at: Moment | None = None


class Changed(Result[Claim]):
    """The claim that stands, and what the write did."""

    outcome: Literal["created", "superseded", "retracted", "unchanged"]


@router.adapt()
def define(repo: Repository, body: Schema) -> Schema:
    return repo.define(body)


@router.adapt()
def record(repo: Repository, service: Service, body: NewClaim) -> Changed:
    return _alone(repo, service, body)


@router.adapt()
def supersede(repo: Repository, service: Service, body: Supersede) -> Changed:
    """Replace a claim, or merge several. The loser of a race gets 409, with `successor_id`."""
    return _alone(repo, service, body)


@router.adapt()
def retract(repo: Repository, service: Service, body: Retract) -> Changed:
    return _alone(repo, service, body)


@router.write("/batch", drafts=True)
def batch(repo: Repository, service: Service, body: Batch) -> Result[list[Claim]]:
    """Several changes in one commit: all or none. Gives the claim of each, in order."""
    with repo.transaction(_by_caller(service, body.provenance), at=body.at) as transaction:
        pending = [_add(transaction, change) for change in body.changes]
    claims = [each.claim for each in pending]
    return Result(graph=repo.graph, commit=transaction.commit, result=claims)


@router.adapt()
def review(repo: Repository, reviewer: str = "", **given: Any) -> Any:
    """Record a verdict on a claim or a source. With a named token, it is the `reviewer`."""
    return repo.review(reviewer=reviewer, **given)


def _alone(repo: Repository, service: Service, change: NewClaim | Supersede | Retract) -> Changed:
    with repo.transaction(_by_caller(service)) as transaction:
        pending = _add(transaction, change)
    return Changed(
        graph=repo.graph, commit=transaction.commit, result=pending.claim, outcome=pending.outcome
    )


def _by_caller(service: Service, given: Provenance | None = None) -> Provenance:
    """The receipt that changes start from. With a named token, `wrong` needs no other agent."""
    given = given or Provenance()
    return given.model_copy(update={"agent": service.agent(given.agent)})


def _add(transaction: Transaction, change: NewClaim | Supersede | Retract) -> Pending:
    if isinstance(change, NewClaim):
        return transaction.record(change.statement, change.provenance)
    if isinstance(change, Supersede):
        new = change.statement or change.correction
        if new is None or (change.statement and change.correction):
            raise InvalidInput('To supersede, give either "statement" or "correction".')
        return transaction.supersede(change.id, new, change.provenance, wrong=change.wrong)
    return transaction.retract(change.id, change.provenance, wrong=change.wrong)
