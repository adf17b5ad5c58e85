"""What the readers of other tools' output share: checked shapes, and JSON values one by one."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from pydantic import ConfigDict, model_validator
from pydantic.alias_generators import to_camel

from quoth.model.base import Input
from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth_loaders.files import File, as_json
from quoth_loaders.messages import rejected
from quoth_loaders.options import Options
from quoth_loaders.records.base import Bad, Wanted
from quoth_loaders.records.json import Json

JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
_STRAY = 3


class Shape(Input):
    """The part of a record that quoth reads. Keys are in camel or snake case; null is absent."""

    model_config = ConfigDict(
        extra="ignore", alias_generator=to_camel, populate_by_name=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            raise InvalidInput(f"Invalid {cls.__name__.lower()}: it must be a JSON object.")
        return {key: member for key, member in value.items() if member is not None}


S = TypeVar("S", bound=Shape)


class _Outermost(Json):
    """Each outermost object is a record, whatever lists it holds."""

    def _locate(self) -> None:
        pass


def objects(file: File) -> Iterator[tuple[str, Any]]:
    """Each value of a file of JSON Lines, a JSON list or one object, or `Bad`, with its place."""
    empty = True
    for where, value, _ in _Outermost(file, Options(), Wanted((), "")):
        empty = False
        yield where, value
    if empty and not file.head.strip():
        raise InvalidInput(f"{file.name} is empty.")


def shapes(file: File, shape: type[S]) -> Iterator[tuple[str, S | Rejected, Any]]:
    """Each of the `objects` of a file: its place, shape and JSON."""
    for where, value in objects(file):
        if isinstance(value, Bad):
            yield where, Rejected(where=where, message=value.message), None
            continue
        try:
            yield where, shape.model_validate(value), value
        except InvalidInput as error:
            yield where, rejected(where, error), None


def may_be_json(file: File) -> bool:
    """Whether a file is named as JSON or, like standard input, has no suffix and starts so."""
    if file.suffix:
        return file.suffix in JSON_SUFFIXES
    return as_json(file).head.lstrip().startswith(("{", "["))


def first_object(file: File) -> dict[str, Any]:
    """The first outermost object, to recognise a file by. Empty if there is none."""
    try:
        # A stray first line is then reported as such, and does not hide the format.
        first = islice(_Outermost(file, Options(), Wanted((), "")), _STRAY + 1)
        return next((value for _, value, _ in first if isinstance(value, dict)), {})
    except InvalidInput:
        return {}


def as_spelled_before(
    fields: dict[str, Any],
    earlier: Mapping[str, str],
    declared: Collection[str],
    remarks: Counter[str],
) -> dict[str, Any]:
    """Fields under their `earlier` spellings, except those that the schema names as they are."""
    kept = {name: earlier[name] for name in fields if name in earlier and name not in declared}
    if not kept:
        return fields
    remarks["fields keep the spelling that they had before"] += len(kept)
    return {kept.get(name, name): value for name, value in fields.items()}


def present(**values: Any) -> dict[str, Any]:
    """Those that hold something."""
    return {name: value for name, value in values.items() if value not in (None, "", [], {})}
