"""The paths that a user names, as the files to load and their formats."""

import shutil
import sys
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from quoth.model.errors import InvalidInput
from quoth_loaders.files import File
from quoth_loaders.formats.property_graph import live
from quoth_loaders.git import History
from quoth_loaders.options import Options
from quoth_loaders.reading import format_in_folder, format_of

STDIN = "-"
PIPED = "stdin"
"""The name of what comes from standard input or another pipe."""


def gather(
    paths: Iterable[str | Path], options: Options, cleanup: ExitStack
) -> list[tuple[File, str | None]]:
    """Each file with its format, or with None if it is in a folder and is to be passed over."""
    found: list[tuple[File, str | None]] = []
    for path in paths:
        if live.is_address(path):
            found.append((live.copied(str(path), options, cleanup), "property-graph"))
            continue
        if path == STDIN or Path(path).is_fifo() or Path(path).is_char_device():
            file = _spooled(path, options.encoding, cleanup)
        else:
            file = File.at(path, options.encoding)
        if name := format_of(file, options):
            found.append((file, name))
            continue
        found.extend(_within(file, options))
    return found


def histories(path: Path, options: Options) -> list[History]:
    """The history of a file or of a folder that is read whole, or else of each file in it."""
    if live.is_address(path):
        raise InvalidInput("--git takes committed files, not a database. Drop it.")
    history = History(path)
    if not history.folder:
        return [history]
    with history.revisions[-1].checked_out(options.encoding) as folder:
        if format_of(folder, options):
            return [history]
        return [
            History(history.path / member.path.relative_to(folder.path), member.name)
            for member, format in _within(folder, options)
            if format
        ]


def committed_versions(
    found: Iterable[History], options: Options
) -> Generator[tuple[File, str | None], None, None]:
    """Each version that can be read, with its format, the newest first. It lasts until the next."""
    revisions = [revision for history in found for revision in history.revisions]
    for revision in sorted(revisions, key=lambda each: each.at)[::-1]:
        with suppress(InvalidInput), revision.checked_out(options.encoding) as file:
            yield file, format_of(file, options)


def _within(folder: File, options: Options) -> list[tuple[File, str | None]]:
    within = [(member, format_in_folder(member, options)) for member in folder.files()]
    if not any(name for _, name in within):
        raise InvalidInput(
            f"The folder {folder.name} holds no file that quoth recognises. "
            "Give --key for tables, or name a format with --format."
        )
    return within


def check_tables(names: list[str], options: Options, *, separate: bool) -> None:
    """Several tables could be versions of one source or sources of their own. Don't guess."""
    if separate and options.source:
        raise InvalidInput("Give --source or --separate, not both.")
    if len(names) > 1 and not options.source:
        if not separate:
            raise InvalidInput(
                f"These are {len(names)} tables. Give --source NAME if they are versions of one, "
                "oldest first, or --separate if each is a source of its own."
            )
        [(name, count)] = Counter(names).most_common(1)
        if count > 1:
            raise InvalidInput(f"{count} tables are named {name}. Load each with its own --source.")


def _spooled(path: str | Path, encoding: str, cleanup: ExitStack) -> File:
    """A pipe can be read only once, and a file is read for its digest before its content."""
    copy = Path(cleanup.enter_context(TemporaryDirectory(prefix="quoth-")), PIPED)
    if path != STDIN and not Path(path).is_fifo():
        raise InvalidInput(f"{path} is a device, not a file. For standard input, give {STDIN}.")
    try:
        stream = sys.stdin.buffer if path == STDIN else cleanup.enter_context(Path(path).open("rb"))  # noqa: SIM115
        with copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    return File(copy, PIPED, encoding)
