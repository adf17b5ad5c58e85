"""The reads whose parameters are spelled otherwise in a query string than in Python."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import TypeAdapter

from quoth import InvalidInput, NotFound, Snapshot, query
from quoth.model.schema import Schema
from quoth_server.access import Service
from quoth_server.rest.routes import Routes

router = Routes(tags=["Reading"])

_Value = Annotated[
    str | None, Query(description="In place of `object`: a number, `true` or `false`.")
]
_VALUE: TypeAdapter[Any] = TypeAdapter(bool | int | float, config={"allow_inf_nan": False})
_FIELDS = TypeAdapter(dict[str, str | bool | int | float])


@router.adapt()
def claims(snapshot: Snapshot, value: _Value = None, **given: Any) -> Any:
    return snapshot.claims(**_with_value(given, value))


@router.adapt()
def beliefs(snapshot: Snapshot, value: _Value = None, **given: Any) -> Any:
    return snapshot.beliefs(**_with_value(given, value))


def _with_value(given: dict[str, Any], value: str | None) -> dict[str, Any]:
    if value is None:
        return given
    if given["object"] is not None:
        raise InvalidInput("Give either `object` or `value`.")
    try:
        return given | {"object": _VALUE.validate_json(value, strict=True)}
    except ValueError:
        raise InvalidInput("`value` is a number, true or false. For text, use `object`.") from None


@router.adapt()
def entity_claims(snapshot: Snapshot, role: query.Role = "property", **given: Any) -> Any:
    """The claims in which an entity has one role, oldest first."""
    return snapshot.entity_claims(role=role, **given)


@router.adapt(without=["offset"])
def entity_history(snapshot: Snapshot, periods: int = 100, skip: int = 0, **given: Any) -> Any:
    """A timeline for each predicate: its newest `periods`, after passing over the newest `skip`."""
    return snapshot.entity_history(offset=skip, limit=periods, **given)


@router.adapt()
def diff(snapshot: Snapshot, service: Service, since: int | datetime, **given: Any) -> Any:
    """The net change from `since` to `as_of`. What was undone is left out."""
    start = since if isinstance(since, int) else service.graph(snapshot.graph).as_of(since)
    return snapshot.diff(start, **given)


@router.adapt()
def schemas(snapshot: Snapshot, version: str | None = None) -> list[Schema]:
    """The schema versions, oldest first, or just the one named."""
    found = [each for each in snapshot.schemas() if version in (None, each.version)]
    if version is not None and not found:
        raise NotFound(f"Schema {version} is not defined in graph {snapshot.graph}.")
    return found


@router.adapt()
def compare_runs(snapshot: Snapshot, of: Literal["runs", "sources"] = "runs", **given: Any) -> Any:
    """Where two runs, or two sources, disagree."""
    return snapshot.compare_runs(**given) if of == "runs" else snapshot.compare_sources(**given)


@router.adapt()
def audit(snapshot: Snapshot, limit: int = 100, **given: Any) -> Any:
    return snapshot.audit(limit=limit, **given)


@router.adapt()
def context(
    snapshot: Snapshot,
    service: Service,
    record: Annotated[bool, Query(description="Whether to record a retrieval.")] = True,
    **given: Any,
) -> Any:
    return service.context(snapshot, record=record, **given)


@router.adapt()
def search(
    snapshot: Snapshot,
    service: Service,
    fields: Annotated[
        str | None, Query(description='Fields that must be equal, as JSON: `{"team": "core"}`.')
    ] = None,
    record: Annotated[bool, Query(description="Whether to record a retrieval.")] = True,
    **given: Any,
) -> Any:
    try:
        wanted = None if fields is None else _FIELDS.validate_json(fields)
    except ValueError:
        raise InvalidInput("`fields` is a JSON object of text, numbers and truth values.") from None
    return service.search(snapshot, fields=wanted, record=record, **given)
