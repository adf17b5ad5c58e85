"""Routes that ask questions in Cypher, and run rules."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, JsonValue

from quoth import Source, views
from quoth.model import limits
from quoth.model.statement import Kind
from quoth.model.times import ValidAt, parse_valid_at
from quoth_server.rest.context import (
    Body,
    Kinds,
    Pinned,
    Result,
    Served,
    Writable,
    answer,
    chosen,
    needs,
)

router = APIRouter(tags=["Asking"])

_VALID_AT = "An ISO 8601 time or date, or `any` for every period. Default: now, or `as_of`."


class Question(Body):
    """More than `limit` rows, or more than `timeout` seconds, is an error."""

    cypher: str
    params: dict[str, JsonValue] = Field(default_factory=dict)
    why: bool = False
    valid_at: str | None = Field(None, description=_VALID_AT)
    kind: Literal[Kind, "all"] | list[Literal[Kind, "all"]] = "fact"
    limit: Annotated[int, Field(ge=1, le=100_000)] = limits.ROWS
    timeout: Annotated[float, Field(ge=0.001, le=limits.RULE_SECONDS)] = limits.SECONDS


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


class Rules(Body):
    """`source` holds the name and the text of a file of rules."""

    source: Source
    schema_version: str | None = None
    run: str | None = None
    agent: str | None = None


@router.get("/query", response_model=Result[views.Description])
def describe(
    service: Served,
    snapshot: Pinned,
    kind: Kinds = None,
    valid_at: Annotated[str | None, Query(description=_VALID_AT)] = None,
) -> Any:
    """The labels, types and properties that a question can use, with counts and examples."""
    found = views.describe(snapshot, valid_at=parse_valid_at(valid_at), kind=chosen(kind, "fact"))
    return answer(snapshot, found) | {"commit": found.commit}


@router.post("/query", response_model=Result[Table], openapi_extra=needs("read"))
def query(service: Served, snapshot: Pinned, body: Question) -> Any:
    """Answer a question in Cypher. With `why`, each row gives the claims behind it."""
    found = views.query(
        snapshot,
        body.cypher,
        body.params,
        why=body.why,
        valid_at=parse_valid_at(body.valid_at),
        kind=chosen([body.kind] if isinstance(body.kind, str) else body.kind, "fact"),
        limit=body.limit,
        timeout=body.timeout,
        confined=service.confined,
    )
    table = {"columns": found.columns, "commit": found.commit, "hints": found.hints}
    table["valid_at"] = found.valid_at
    return answer(snapshot, {**table, "rows": list(found.lines())}) | {"commit": found.commit}


@router.post("/derive", response_model=Result[list[views.Derived]])
def derive(service: Served, repo: Writable, body: Rules) -> Any:
    """Run a file of rules, and record what they conclude. Gives a report for each."""
    reports = views.derive(
        repo,
        body.source,
        schema_version=body.schema_version,
        run=body.run,
        agent=service.agent(body.agent),
        confined=service.confined,
    )
    return answer(repo.now(), reports)
