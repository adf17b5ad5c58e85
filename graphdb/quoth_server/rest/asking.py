"""Routes that ask questions in Cypher, and run rules."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from quoth import Repository, Snapshot, Source, views
from quoth.model import limits
from quoth.model.times import ValidAt
from quoth_server.rest.context import Result
from quoth_server.rest.routes import Routes

router = Routes(tags=["Asking"])

_Rows = Annotated[int, Field(ge=1, le=100_000, description="More rows are an error.")]


class Cited(BaseModel):
    """What a claim says, and where."""

    claim: str
    subject: str
    predicate: str
    object: Any
    source: str
    quote: str | None
    page: int | None = None
    quote_match: str | None = None


class Line(BaseModel):
    """A row, by column. A node, relationship or path is an object whose `$type` says which."""

    row: dict[str, Any]
    disputed: bool
    claims: list[str] | None = None
    complete: bool | None = None
    receipts: list[Cited] | None = None
    rivals: list[Cited] | None = None


class Table(BaseModel):
    """The answer to a question. `valid_at` is null if no claim has a valid period."""

    columns: list[str]
    rows: list[Line]
    commit: int
    valid_at: ValidAt | None
    hints: list[str]


@router.adapt()
def describe(snapshot: Snapshot, **given: Any) -> Result[views.Description]:
    found = snapshot.describe(**given)
    return Result(graph=snapshot.graph, commit=found.commit, result=found)


@router.adapt(post=True)
def query(snapshot: Snapshot, limit: _Rows = limits.ROWS, **given: Any) -> Result[Table]:
    found = snapshot.query(limit=limit, **given)
    parts = {name: getattr(found, name) for name in Table.model_fields}
    table = Table(**parts | {"rows": list(found.lines())})
    return Result(graph=snapshot.graph, commit=found.commit, result=table)


@router.adapt(without=["rules"])
def derive(repo: Repository, source: Source, **given: Any) -> Any:
    """Run rules, and give a report for each. `source` has the name and text of their file."""
    return repo.derive(source, **given)
