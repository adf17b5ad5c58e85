"""Copies a live Neo4j to a temporary file, so that a load begins only once all of it is read."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from quoth.model.errors import InvalidInput, LimitExceeded, Unavailable
from quoth.store.foreign import ForeignGraph
from quoth_loaders.files import File
from quoth_loaders.formats.property_graph.entries import (
    OWN_LABEL,
    OWN_MARKS,
    DatabaseEntry,
    Entry,
    LinkEntry,
    NodeEntry,
)
from quoth_loaders.options import Options

_SCHEME = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?:/", re.IGNORECASE)
_ADDRESS = re.compile(r"([\w+]+)://([\w.-]+|\[[\w:.]+\])(?::(\d{1,5}))?(?:/([\w.%-]*))?")


class DatabaseCopy(File):
    """A line for the labels and constraints, and then one for each of `ForeignGraph.nodes`."""

    def entries(self) -> Iterator[Entry]:
        with self.text() as lines:
            labels, keys = json.loads(next(lines))
            yield DatabaseEntry(labels, keys and [(k["label"], k["properties"]) for k in keys])
            for id, labels, properties, formats, links in map(json.loads, lines):
                if labels is not None:
                    yield NodeEntry(self.name, id, labels, properties, formats)
                for type, end, fields, their_formats in links:
                    yield LinkEntry(self.name, id, type, end, fields, their_formats)


def is_address(path: str | Path) -> bool:
    return bool(_SCHEME.match(str(path)))


def copied(address: str, options: Options, cleanup: ExitStack) -> File:
    """The wanted part of a database, in a file that is named for its host, port and database."""
    if not (found := _ADDRESS.fullmatch(address)):
        # The address is not repeated, since it may hold a password.
        raise InvalidInput(
            "Give a database as bolt://HOST:PORT or bolt://HOST:PORT/DATABASE, and its login in "
            "QUOTH_SOURCE_USERNAME and QUOTH_SOURCE_PASSWORD."
        )
    if options.format not in (None, "property-graph"):
        raise InvalidInput("A database is read as a property graph. Drop --format.")
    server, database = f"{found[2].lower()}:{found[3] or 7687}", unquote(found[4] or "")
    # The ledger's own login is never used: it would be sent to another server.
    password = os.environ.get("QUOTH_SOURCE_PASSWORD")
    auth = (os.environ.get("QUOTH_SOURCE_USERNAME") or "neo4j", password) if password else None
    copy = Path(cleanup.enter_context(TemporaryDirectory(prefix="quoth-")), "graph.jsonl")
    try:
        uri = f"{found[1].lower()}://{server}"
        with closing(ForeignGraph(uri, auth, database or None)) as graph:
            _copy(graph, options, copy)
    except Unavailable as error:
        message = str(error).replace("NEO4J_DATABASE", "its name, at the end of the address")
        raise Unavailable(message.replace("NEO4J_", "QUOTH_SOURCE_")) from None
    except OSError as error:
        raise LimitExceeded(
            f"The load's temporary file cannot be written ({error.strerror}). "
            "Free some disk space, or point TMPDIR at a larger disk."
        ) from None
    return DatabaseCopy(copy, f"{server}/{database}" if database else server)


def _copy(graph: ForeignGraph, options: Options, path: Path) -> None:
    named = {label.casefold() for label in (*options.labels, *options.without_labels)}
    # Other labels are left out, so that the file changes only if the wanted part does.
    labels = sorted(label for label in graph.labels() if label.casefold() in named)
    choice = {
        "labels": list(options.labels),
        "without": list(options.without_labels),
        "own": OWN_LABEL.pattern,
        "marks": OWN_MARKS,
    }
    with path.open("w", encoding="utf-8") as file:
        print(json.dumps([labels, graph.keys()]), file=file)
        file.writelines(json.dumps(node) + "\n" for node in graph.nodes(choice))
