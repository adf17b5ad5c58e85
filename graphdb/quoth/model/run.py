"""A process that wrote claims."""

from typing import Literal

from pydantic import Field, JsonValue

from quoth.model.base import Frozen, Input, Moment, Name

RunStatus = Literal["running", "completed", "failed", "interrupted"]

SYSTEM_AGENT = "quoth"
"""The agent of quoth's own runs: loads, reverts and erasures."""


class Run(Input):
    """What is known of a run. Only its id is certain.

    `details` holds whatever else describes it, such as its code, model or prompt.
    """

    id: Name
    parent: Name | None = None
    name: str | None = None
    agent: Name | None = None
    status: RunStatus | None = None
    started_at: Moment | None = None
    ended_at: Moment | None = None
    error: str | None = None
    inputs: JsonValue = None
    outputs: JsonValue = None
    details: dict[str, JsonValue] = Field(default_factory=dict)


class Check(Frozen):
    """A run's outputs, held against a contract: a JSON Schema. `faults` says what did not fit."""

    name: str
    contract: dict[str, JsonValue]
    passed: bool
    faults: tuple[str, ...] = ()
