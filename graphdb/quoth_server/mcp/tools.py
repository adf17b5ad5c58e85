"""The table of tools, with the role that each needs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from pydantic import Field

from quoth.tokens import Role
from quoth_server.mcp.asking import QuestionTools
from quoth_server.mcp.believing import BeliefTools
from quoth_server.mcp.connection import Connection
from quoth_server.mcp.reading import ReadTools
from quoth_server.mcp.results import Result
from quoth_server.mcp.writing import WriteTools

_User = Annotated[str | None, Field(description="Use this user's own memory, not the shared one.")]
_Draft = Annotated[
    str | None, Field(description="A draft to write into, for review, or to read as if approved.")
]
_Key = Annotated[
    str | None, Field(description="Any unique text. A retry that repeats it records nothing twice.")
]


@dataclass(frozen=True)
class Tool:
    """A tool that `records` only reads, but notes that it did if the caller may write.

    One with `drafts` takes a `draft`, in which it needs only the role of that name to write.
    """

    function: Callable[..., Result]
    role: Role = "write"
    records: bool = False
    drafts: bool = True

    def role_for(self, draft: str | None) -> Role:
        return "draft" if draft is not None and self.drafts and self.role != "read" else self.role

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def required(self) -> set[str]:
        parameters = self.signature.parameters.values()
        return {each.name for each in parameters if each.default is Parameter.empty}

    @cached_property
    def signature(self) -> Signature:
        """The function's parameters, and after them those that the server acts on for any tool."""
        shared: dict[str, Any] = {"user": _User}
        if self.drafts:
            shared["draft"] = _Draft
        if self.role != "read":
            shared["idempotency_key"] = _Key
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in shared.items()
        ]
        return Signature([*signature(self.function).parameters.values(), *added])


def tools(connection: Connection) -> list[Tool]:
    read, believe, write = ReadTools(connection), BeliefTools(connection), WriteTools(connection)
    return [
        Tool(read.context, "read", records=True),
        Tool(read.search, "read", records=True),
        Tool(believe.entity, "read"),
        Tool(believe.beliefs, "read"),
        Tool(read.claims, "read"),
        Tool(QuestionTools(connection).query, "read"),
        Tool(QuestionTools(connection).check, "read"),
        Tool(read.show, "read"),
        Tool(read.history, "read"),
        Tool(read.why, "read"),
        Tool(read.impact, "read", drafts=False),
        Tool(read.schema_list, "read"),
        Tool(write.record),
        Tool(write.supersede),
        Tool(write.retract),
        Tool(write.usage_used),
        Tool(write.usage_outcome),
        Tool(write.schema_add, drafts=False),
    ]
