"""The flags that give a statement's content, for `record` and `supersede`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import typer
from pydantic_core import from_json

from quoth import Predicate, Snapshot, Source
from quoth.model import limits
from quoth.model.schema import ANY
from quoth.model.times import parse_time


def _flag(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Content")


Unset = Annotated[list[str] | None, _flag("--unset", "FIELD", "A field to leave out. It repeats.")]
Subject = Annotated[str | None, _flag("--subject", "NAME", "Another subject.")]
PredicateFlag = Annotated[str | None, _flag("--predicate", "NAME", "Another predicate.")]
Object = Annotated[str | None, _flag("--object", "VALUE", "Another object.")]
SourceFile = Annotated[
    str | None,
    typer.Option(
        "--source-file",
        metavar="FILE",
        help="Keep this text as the source, and check the quote against it.",
        rich_help_panel="Receipt",
    ),
]


@dataclass
class Parts:
    """The flags that `record` and `supersede` share."""

    set: Annotated[
        list[str] | None, _flag("--set", "FIELD=VALUE", "A field, as JSON or as text. It repeats.")
    ] = None
    kind: Annotated[str | None, _flag("--kind", "KIND", "Such as `fact` or `candidate`.")] = None
    key: Annotated[str | None, _flag("--key", "KEY", "A slot of your own choosing.")] = None
    name: Annotated[str | None, _flag("--name", "NAME", "An id of your own for the claim.")] = None
    valid_from: Annotated[str | None, _flag("--valid-from", "TIME", "When it began.")] = None
    valid_to: Annotated[
        str | None, _flag("--valid-to", "TIME", "When it ceased. A day, month or year is included.")
    ] = None
    quote: Annotated[str | None, _flag("--quote", "TEXT", "The source's own words.")] = None
    rule: Annotated[str | None, _flag("--rule", "NAME", "The rule that derived it.")] = None
    derived_from: Annotated[
        list[str] | None, _flag("--derived-from", "ID", "A claim that it derives from. It repeats.")
    ] = None

    def given(self, **more: str | None) -> dict[str, Any]:
        """The parts of a statement that flags name, but its fields. Empty text clears a part."""
        flags = vars(self) | more | {"set": None, "derived_from": self.derived_from or None}
        parts: dict[str, Any] = {
            name: flag or None for name, flag in flags.items() if flag is not None
        }
        for name in ("valid_from", "valid_to"):
            if text := parts.get(name):
                parts[name] = parse_time(text, end=name == "valid_to")
        return parts


def declared(snapshot: Snapshot, version: str | None, predicate: str) -> Predicate:
    """What a schema says of a predicate. If nothing, the write itself will say why."""
    found = (s.predicate(predicate) for s in snapshot.schemas() if s.version == version)
    return next(found, None) or Predicate(object={})


def json_or_text(text: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError):
        return text


def readings(text: str | None) -> list[Any]:
    """What an `--object` may mean: on a command line, 3 can be a name or a number."""
    typed = text and json_or_text(text)
    return [text, typed] if isinstance(typed, int | float) and abs(typed) < 2**63 else [text]


def value(text: str, shape: str | Mapping[str, Any], old: Any = None) -> Any:
    """A flag's value: text where the schema or the old value is text, else JSON if it parses."""
    if isinstance(shape, str):
        return text
    types = shape.get("type", [])
    types = {types} if isinstance(types, str) else set(types)
    parsed = json_or_text(text)
    if types - {"null"} == {"string"}:
        return None if parsed is None and "null" in types else text
    if text in shape.get("enum", ()) or (not shape and isinstance(old, str)):
        return text
    return parsed


def fields(pairs: list[str] | None, predicate: Predicate, old: Mapping[str, Any]) -> dict[str, Any]:
    """The old fields, with those of `--set` added or replaced."""
    result = dict(old)
    for pair in pairs or ():
        name, equals, text = pair.partition("=")
        if not name or not equals:
            raise typer.BadParameter(
                f"{json.dumps(pair)} is not FIELD=VALUE, as in confidence=0.9.", param_hint="--set"
            )
        shape = predicate.fields.get(name, predicate.fields.get(ANY, {}))
        result[name] = value(text, shape, old.get(name))
    return result


def source(name: str | None, path: str | None) -> str | Source | None:
    if path is None:
        return name
    from quoth_loaders.files import File

    file = File.at(path)
    return Source(name=name or file.name, uri=file.uri, text=file.read_text(limits.SOURCE_TEXT))
