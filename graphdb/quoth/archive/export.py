"""Writes a snapshot to a file."""

import csv
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal, get_args

from quoth.archive.history import write_history
from quoth.audit.tokens import head_token
from quoth.format.cells import csv_cell
from quoth.ledger import Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput
from quoth.model.times import stamp

Format = Literal["jsonl", "csv", "prov-json", "turtle"]

_COLUMNS = (
    *("id", "subject", "predicate", "object", "fields", "kind", "valid_from", "valid_to", "quote"),
    *("source", "run", "schema_version", "agent", "commit", "recorded_at", "extractor"),
)


class Archive(Frozen):
    """The graph that was exported or imported: its name, last commit and head token.

    `drafts` are the open drafts, which an export leaves out.
    """

    graph: str
    commit: int
    head: str
    drafts: tuple[str, ...] = ()


def export_graph(
    snapshot: Snapshot, file: str | os.PathLike[str] | IO[bytes], *, format: Format = "jsonl"
) -> Archive:
    """Write a snapshot to a binary stream, or to a path, which is replaced only on success.

    "jsonl" is the whole history, verified as it is written; only that can be imported. "csv" is
    the active claims, and "prov-json" and "turtle" are W3C PROV. If something is erased after
    `Repository.now` gave the snapshot, a "jsonl" export runs on to a later commit, so as to hold
    the record of that erasure. A graph that does not exist raises `NotFound`.
    """
    if format not in get_args(Format):
        raise InvalidInput(f'"{format}" is no export format. Use {", ".join(get_args(Format))}.')
    reader_of(snapshot).check_exists()
    with _opened(file) as (stream, folder):
        if format == "jsonl":
            snapshot = write_history(snapshot, stream, folder)
        elif format == "csv":
            _write_csv(snapshot, stream)
        else:
            from quoth.archive.prov import write_prov

            write_prov(snapshot, stream, format)
        drafts = reader_of(snapshot).rows("ledger/drafts/heads", name=None)
        return Archive(
            graph=snapshot.graph,
            commit=snapshot.commit,
            head=head_token(snapshot),
            drafts=tuple(each["draft"]["name"] for each in drafts if not each["closed"]),
        )


def _write_csv(snapshot: Snapshot, file: IO[bytes]) -> None:
    # The byte-order mark tells Excel that this is UTF-8.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(_COLUMNS)
        for claim in snapshot.claims(kind=None):
            values = {**dict(claim.provenance), **dict(claim), "fields": claim.fields or None}
            for name in ("valid_from", "valid_to", "recorded_at"):
                values[name] = values[name] and stamp(values[name])
            writer.writerow(csv_cell(values[name]) for name in _COLUMNS)
    finally:
        text.detach()


@contextmanager
def _opened(to: str | os.PathLike[str] | IO[bytes]) -> Iterator[tuple[IO[bytes], Path | None]]:
    """The stream to write to and, for a file, a temporary folder on the same disk."""
    if not isinstance(to, str | os.PathLike):
        yield to, None
        return
    path = Path(to)
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device must be written to, not replaced.
            with path.open("wb") as file:
                yield file, None
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(prefix=".quoth-", dir=path.parent) as folder:
            partial = Path(folder, "export")
            with partial.open("wb") as file:
                yield file, Path(folder)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                partial.chmod(path.stat().st_mode)
            partial.replace(path)
    except OSError as error:
        raise InvalidInput(f"Cannot write {to}: {error.strerror or error}.") from None
