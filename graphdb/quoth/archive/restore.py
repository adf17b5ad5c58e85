"""Verifies an export, and rebuilds its graph."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any

from quoth.archive.export import Archive
from quoth.audit import audit, head_token
from quoth.audit.erasures import Erasures
from quoth.audit.tokens import HeadToken
from quoth.format import lines
from quoth.format.encoding import Document
from quoth.format.rebuild import UNREADABLE
from quoth.format.record import FORMAT, MAX_CLAIMS, CommitRecord, Sealed
from quoth.ledger import Reader, Repository, Snapshot, import_records
from quoth.model import limits
from quoth.model.errors import InvalidInput

_LINE = 2 * limits.LINE
"""Bytes in a line: enough for the longest source text with every character escaped."""


def import_graph(
    repo: Repository, file: str | os.PathLike[str] | IO[bytes], *, expect: str | None = None
) -> Archive:
    """Rebuild an exported history in an empty graph, with the same ids, times and head.

    Nobody can read or write the graph until all is written and audited, against the token `expect`
    if one is given. A damaged export raises `InvalidInput`, and leaves nothing behind.
    """
    if expect is not None:
        HeadToken.parse(expect)
    name = os.fspath(file) if isinstance(file, str | os.PathLike) else "The export"

    def check(reader: Reader) -> None:
        result = audit(Snapshot(reader), expect=expect, limit=1)
        if not result.ok:
            found = result.findings[0]
            where = f"{found.node} {found.id or ''}".strip()
            raise InvalidInput(f"{name} fails the audit at {where} ({found.code}): {found.cause}")

    try:
        with ExitStack() as stack:
            if isinstance(file, str | os.PathLike):
                file = stack.enter_context(Path(file).open("rb"))
            import_records(repo, _read(file, name), check)
    except InvalidInput as error:
        raise type(error)(f"{error} Nothing was imported.") from None
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror or error}.") from None
    except (*UNREADABLE, IndexError) as error:
        raise InvalidInput(
            f"{name} has sound digests, but quoth did not write it. Nothing was imported."
        ) from error
    now = repo.now()
    return Archive(graph=now.graph, commit=now.commit, head=head_token(now))


def _read(file: IO[bytes], name: str) -> Iterator[tuple[CommitRecord, int]]:
    """Each verified record, with its size in bytes."""
    items: dict[str, list[Sealed]] = {}
    last: CommitRecord | None = None
    erasures, size, ended = Erasures(), 0, False
    for number, raw in enumerate(iter(partial(file.readline, _LINE + 1), b""), 1):
        try:
            line, size = _parsed(raw, first=number == 1), size + len(raw)
            kind = line.get("type")
            if number == 1:
                continue
            if ended:
                raise InvalidInput("There is more after the end of the export.")
            if kind in lines.ITEM_TYPES:
                items.setdefault(kind, []).append(lines.verified_item(line))
                limits.check("A commit", len(items[kind]), MAX_CLAIMS, f"{kind}s")
            elif kind == "commit":
                record = lines.verified_record(line, items, last.header if last else None)
                if last is None and record.number != 1:
                    raise InvalidInput(f"The commits before {record.number} are missing.")
                last = record
                for node, id in erasures.add(last):
                    raise InvalidInput(f"The {node} {id} was erased, but its content is here.")
                yield last, size
                items, size = {}, 0
            elif not items and line == _end(last):
                ended = True
                for node, id, _ in erasures.unrecorded():
                    raise InvalidInput(f"The content of {node} {id} was removed, not erased.")
            else:
                raise InvalidInput("This line does not fit those before it: some may be missing.")
        except InvalidInput as error:
            raise type(error)(f"{name}:{number}: {error}") from None
    if not ended:
        raise InvalidInput(f"{name} is cut short: its last line is missing. Copy it again.")


def _end(last: CommitRecord | None) -> Document:
    return {"type": "end", "commits": last.number if last else 0, "hash": last and last.hash}


def _parsed(raw: bytes, *, first: bool) -> Document:
    limits.check("The line", len(raw), _LINE, "or more bytes")
    try:
        line: Any = json.loads(raw)
    except (ValueError, RecursionError):
        line = None
    if first and isinstance(line, dict) and line.get("type") == "export":
        lines.require_known_format(line.get("format"))
    if first and line != {"type": "export", "format": FORMAT}:
        raise InvalidInput("This is not from `quoth export`. For other files, use `quoth load`.")
    if not isinstance(line, dict):
        raise InvalidInput("The line is not a JSON object: it is damaged or cut short.")
    return line
