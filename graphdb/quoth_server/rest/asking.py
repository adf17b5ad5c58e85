"""Routes that ask questions in Cypher, and run rules and checks."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from quoth import Repository, Snapshot, Source, views
from quoth.model import limits
from quoth.model.times import ValidAt, parse_as_of
from quoth.views.questions.answers import RowChange
from quoth_server.rest.context import Result
from quoth_server.rest.routes import Routes

router = Routes(tags=["Asking"])

_Rows = Annotated[int, Field(ge=1, le=100_000, description="More rows are an error.")]
_Since = Annotated[
    int | str | None,
    Field(description="Give the rows that came and went after this commit number or time."),
]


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
    change: RowChange | None = None
    because: list[views.Cause] | None = None


class Table(BaseModel):
    """The answer to a question. `valid_at` is null if no claim has a valid period."""

    columns: list[str]
    rows: list[Line]
    commit: int
    valid_at: ValidAt | None
    hints: list[str]
    since: int | None


@router.adapt()
def describe(snapshot: Snapshot, **given: Any) -> Result[views.Description]:
    found = snapshot.describe(**given)
    return Result(graph=snapshot.graph, commit=found.commit, result=found)


@router.adapt(post=True)
def query(
    snapshot: Snapshot, limit: _Rows = limits.ROWS, since: _Since = None, **given: Any
) -> Result[Table]:
    earlier = None if since is None else parse_as_of(str(since))
    found = snapshot.query(limit=limit, since=earlier, **given)
    parts = {name: getattr(found, name) for name in Table.model_fields}
    table = Table(**parts | {"rows": list(found.lines())})
    return Result(graph=snapshot.graph, commit=found.commit, result=table)


@router.adapt(without=["checks"], post=True)
def check(snapshot: Snapshot, source: Source | None = None, **given: Any) -> Any:
    """Run the saved checks and watches, or those in the text of `source`."""
    return snapshot.check(source, **given)


@router.adapt(without=["checks"])
def save_checks(repo: Repository, source: Source, **given: Any) -> Any:
    """Save checks and watches. `source` has the name and text of their file."""
    return repo.save_checks(source, **given)


@router.adapt(without=["rules"])
def derive(repo: Repository, source: Source, **given: Any) -> Any:
    """Run rules, and give a report for each. `source` has the name and text of their file."""
    return repo.derive(source, **given)
