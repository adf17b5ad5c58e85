"""Lets a load pass over a file that has not changed, or over the unchanged rows of a table."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from pydantic import Field

from quoth.ledger import Memo, Snapshot, memo_of, reader_of
from quoth.model.base import Frozen
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.options import Options


class ReadSummary(Frozen):
    """What reading a file came to, apart from its statements. A memo keeps it.

    `digest` is the `content_digest` that the file has once it is loaded. `is_source` says that the
    file is itself the source, and does not list what others say.
    """

    digest: str
    schema_version: str | None
    extractor: str | None
    is_source: bool
    complete: bool
    remarks: dict[str, int] = Field(default_factory=dict)
    types: dict[str, str] = Field(default_factory=dict)
    warnings: tuple[str, ...] = ()


def memo_for(
    snapshot: Snapshot, file: File, format: type[Format], options: Options, complete: bool | None
) -> Memo | None:
    """The memo of a file that is read in this way. Another package's format may read otherwise
    from one day to the next, so it has none."""
    if not format.__module__.startswith(f"{__package__}."):
        return None
    # Who loads a file, and in which run, changes nothing of what it says.
    settings = replace(options, run=None, agent=None)
    # A folder that has moved is read, so that its documents' new places are recorded.
    name = file.uri if file.is_folder else options.source or file.name
    key = ascii((_code_digest(), name, format.__name__, settings, complete))
    return memo_of(reader_of(snapshot), sha256(key.encode()).hexdigest())


def content_digest(name: str, digest: str, schema_versions: Iterable[str]) -> str:
    """Stands for a file's name and bytes, and for the schemas among which its reader chooses."""
    return sha256(ascii((name, digest, sorted(schema_versions))).encode()).hexdigest()


@cache
def _code_digest() -> str:
    """A later quoth may read the same bytes better, so it trusts no memo of an earlier one."""
    modules = sorted(Path(__file__).parent.rglob("*.py"))
    return sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()
