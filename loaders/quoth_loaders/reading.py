"""Choosing the reader for a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from quoth.model.errors import InvalidInput
from quoth.model.schema import Schema
from quoth_loaders import formats
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.options import Options


def read(path: str | Path, *, defined: Iterable[Schema] = (), **options: Any) -> Format:
    """The reader of one file, or of a folder that a format reads whole. It needs no database.

    `options` are the fields of `Options`. `defined` holds the schemas that type its cells.
    """
    chosen = Options(**options)
    file = File.at(path, chosen.encoding)
    name = format_of(file, chosen)
    if name is None:
        raise unrecognised(file)
    return formats.named(name)(file, chosen, {schema.version: schema for schema in defined})


def format_of(file: File, options: Options) -> str | None:
    """The name of the format that reads this file, or this folder as a whole, if any does."""
    name = options.format or ("table" if options.key else "claims" if options.columns else None)
    if name:
        return name if formats.named(name).folders or not file.is_folder else None
    certain = formats.recognising(file)
    if len(certain) > 1:
        raise InvalidInput(f"{file.name} could be {' or '.join(certain)}. Choose with --format.")
    return certain[0] if certain else None


def unrecognised(file: File) -> InvalidInput:
    """The refusal of a file that no format is certain of."""
    return InvalidInput(
        f"Cannot tell what {file.name} holds. Name its format with --format: "
        f"{', '.join(formats.names())}."
    )
