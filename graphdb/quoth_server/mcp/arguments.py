"""The arguments that several tools take. Their descriptions are what the agent is told."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from quoth import InvalidInput
from quoth.model.times import parse_time

# The SDK would read text such as "null" or "[1]" as JSON if this allowed lists or objects too.
Scalar = str | int | float | bool | None

Id = Annotated[str, Field(description="A claim's id, or the start of it.")]
AsOf = Annotated[
    int | str | None,
    Field(description="Read the past: a commit number, or an ISO date or time. Default: now."),
]
Limit = Annotated[int, Field(ge=1, le=50)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
Work = Annotated[
    str, Field(description="A stable name for the task, such as org/repo#14 or a ticket's key.")
]
Object = Annotated[Scalar, Field(description="The name of another thing: Team Blue.")]
Value = Annotated[
    Scalar, Field(description="In place of `object`: a number, date, setting or sentence.")
]
Fields = Annotated[
    dict[str, Any] | None, Field(description='Details, such as {"confidence": 0.8}.')
]
SourceName = Annotated[
    str, Field(description="Where you learned it: a file's path, a URL or a ticket's key.")
]
SourceText = Annotated[
    str | None, Field(description="The source's text, to keep it and to check `quote` against.")
]
Said = Annotated[
    str | None, Field(description="The user's exact words, if they told you or asked for this.")
]
Quote = Annotated[str | None, Field(description="The source's own words that support the claim.")]
Version = Annotated[str | None, Field(description="Leave it out to have one chosen.")]
Inputs = Annotated[
    list[str] | None, Field(description="If you inferred it: the ids of the claims it rests on.")
]
Rule = Annotated[str | None, Field(description="With `derived_from`: a name for the reasoning.")]
Time = Annotated[str | None, Field(description="An ISO date or time: when it holds in the world.")]
ValidAt = Annotated[str | None, Field(description="Only what held at this ISO date or time.")]


def time(text: str | None) -> datetime | None:
    return None if text is None else parse_time(text)


def period(start: str | None, end: str | None) -> dict[str, Any]:
    return {
        "valid_from": time(start),
        "valid_to": None if end is None else parse_time(end, end=True),
    }


def object_or_value(object: Scalar, value: Scalar) -> Scalar:
    if object is not None and value is not None:
        raise InvalidInput("Give either `object`, for the name of a thing, or `value`.")
    return object if value is None else value
