"""What a source says, before it is recorded."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, JsonValue, model_validator

from quoth.model import limits, typed
from quoth.model.base import Input, Moment, Name, Text
from quoth.model.errors import InvalidInput

Kind = Literal[
    "fact", "atom", "candidate", "proposal", "decision", "intent", "effect", "gate", "system"
]
Kinds = Kind | Collection[Kind] | None
"""One kind, several, or None for every kind but `system`."""

IS_A = "is-a"
"""The predicate that gives an entity its types, and a node its labels."""

PERIOD = ("valid_from", "valid_to")
"""The names of the two ends of a valid period."""

PARALLEL = "quoth_parallel"
"""The field that tells parallel relationships apart. Claims that differ in it are two beliefs."""

_Offset = Annotated[int, Field(ge=0, lt=2**63)]


class Statement(Input):
    """The content of a claim.

    `object` is an entity's name, a value where the schema types it, or absent. `key` replaces the
    slot that the schema would give. The valid period is `[valid_from, valid_to)`. `span` counts
    code points in the source's text. A derived statement gives its `rule` and the ids or names of
    its inputs. `name` is an id of your own, by which the claim can be found too. Pydantic
    models, enums and dates in `object` and `fields` become JSON, and `fields` may be one model.
    """

    subject: Text
    predicate: Text
    object: JsonValue = None
    fields: dict[str, JsonValue] = Field(default_factory=dict)
    kind: Kind = "fact"
    key: Text | None = None
    valid_from: Moment | None = None
    valid_to: Moment | None = None
    quote: str | None = None
    span: tuple[_Offset, _Offset] | None = None
    rule: Text | None = None
    derived_from: tuple[Name, ...] = ()
    name: Name | None = None

    if TYPE_CHECKING:
        # It takes more types than its fields hold.
        def __init__(
            self,
            *,
            subject: str,
            predicate: str,
            object: Any = ...,
            fields: Mapping[str, Any] | BaseModel = ...,
            kind: Kind = ...,
            key: str | None = ...,
            valid_from: datetime | None = ...,
            valid_to: datetime | None = ...,
            quote: str | None = ...,
            span: tuple[int, int] | None = ...,
            rule: str | None = ...,
            derived_from: Sequence[str] = ...,
            name: str | None = ...,
        ) -> None: ...

    @classmethod
    def _converted(cls, value: Any) -> Any:
        return typed.stated(value) if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _ends_follow_starts(self) -> Self:
        if self.valid_from and self.valid_to and self.valid_to <= self.valid_from:
            raise InvalidInput("The valid period is empty: valid_to must be after valid_from.")
        if self.span and self.span[1] < self.span[0]:
            raise InvalidInput(f"The span {list(self.span)} ends before it starts.")
        return self

    def with_fields(self, /, **fields: JsonValue) -> "Statement":
        """A copy with these fields added or replaced. It has no `name`: that means one content."""
        changed = {"fields": {**self.fields, **fields}, "name": None}
        return Statement.model_validate(dict(self) | changed)


def name_with_digest(name: str, content: object) -> str:
    """`name` followed by a digest of `content`, such as "ex:chart~3fa9...".

    A claim's name means one content for ever, so a loader names a record that may change in this
    way. Given the bare `name`, a read finds the active claim so named, or else the newest.
    """
    return f"{name[: limits.NAME - 17]}~{sha256(ascii((name, content)).encode()).hexdigest()[:16]}"
