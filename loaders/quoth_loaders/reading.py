"""Choosing the reader for a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from quoth.model.errors import InvalidInput
from quoth.model.schema import Schema
from quoth_loaders import formats
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.property_graph.from_json import is_node_link
from quoth_loaders.options import Options
from quoth_loaders.resemblance import resemblance

_GRAPH = "property-graph"


def read(path: str | Path, *, defined: Iterable[Schema] = (), **options: Any) -> Format:
    """The reader of one file, or of a folder that a format reads whole. It needs no database.

    `options` are the fields of `Options`. `defined` holds the schemas that type its cells.
    """
    chosen = Options(**options)
    file = File.at(path, chosen.encoding)
    name = format_of(file, chosen)
    if name is None:
        raise InvalidInput(f"No format reads the folder {file.name} as a whole. Read each file.")
    return formats.named(name)(file, chosen, {schema.version: schema for schema in defined})


def format_of(file: File, options: Options) -> str | None:
    """The format of a file that the user named. None for a folder that no format reads whole."""
    if name := _chosen(file, options):
        return name if formats.named(name).folders or not file.is_folder else None
    if (name := _recognised(file)) or file.is_folder:
        return name
    # The claims reader refuses what it cannot read with the most useful advice: the file's columns.
    if file.suffix in {"", ".txt", *formats.named("claims").suffixes}:
        return "claims"
    raise InvalidInput(
        resemblance(file)
        or f"Cannot tell what {file.name} holds. Name its format with --format: "
        f"{', '.join(formats.names())}."
    )


def format_in_folder(file: File, options: Options) -> str | None:
    """The format of a file that was found in a folder, or None if it is to be passed over."""
    if name := _chosen(file, options):
        chosen = formats.named(name)
        return name if file.suffix in chosen.suffixes or chosen.recognises(file) else None
    return _recognised(file)


def _chosen(file: File, options: Options) -> str | None:
    # A table's key may hold a dot too, as a path into nested JSON.
    keys_labels = options.key and (
        all("." in key for key in options.key) or file.suffix == ".graphml"
    )
    if keys_labels and not (options.format or options.records or file.is_folder):
        return _GRAPH if formats.named(_GRAPH).recognises(file) or is_node_link(file) else "table"
    if options.format or options.key:
        return options.format or "table"
    laid_out = options.columns or options.records or options.sheet or options.delimiter
    return "claims" if laid_out or options.header is not None else None


def _recognised(file: File) -> str | None:
    certain = formats.recognising(file)
    if len(certain) > 1 and "claims" in certain:
        # Many formats hold something like a list of claims, and say more besides.
        certain.remove("claims")
    if _GRAPH in certain and "graph-document" in certain:
        # LangChain's own nodes have no labels.
        certain.remove("graph-document")
    if len(certain) > 1:
        raise InvalidInput(f"{file.name} could be {' or '.join(certain)}. Choose with --format.")
    if not certain and not file.is_folder and is_node_link(file):
        return _GRAPH
    return certain[0] if certain else None
