"""The committed versions of a file."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from quoth.model.errors import InvalidInput
from quoth.model.times import TICK
from quoth_loaders.files import File, plain_name

_REGULAR = "100"


@dataclass(frozen=True)
class Revision:
    """One committed version of the file at `path`. `at` is its commit's date."""

    path: Path
    commit: str
    at: datetime
    blob: str

    @contextmanager
    def checked_out(self, encoding: str) -> Iterator[File]:
        """A temporary copy. The working tree is not touched."""
        with TemporaryDirectory(prefix="quoth-") as folder:
            copy = Path(folder, self.path.name)
            with copy.open("wb") as stream:
                _git(self.path, "cat-file", "blob", self.blob, into=stream)
            yield File(copy, plain_name(self.path.name), encoding, self.path.as_uri())


def revisions(path: Path) -> list[Revision]:
    """Each commit that changed the file, oldest first, along first parents and across renames."""
    if path.is_dir():
        raise InvalidInput(f"--git takes files, and {path} is a folder. Name the files in it.")
    path = path.resolve()
    log = _git(
        path,
        *("log", "--first-parent", "--diff-merges=first-parent", "--follow", "--root"),
        *("--no-show-signature", "--raw", "--no-abbrev", "-z", "--format=%H %ct", "--", path.name),
    )
    found = []
    # Each commit is "HASH TIME", then ":MODE MODE BLOB BLOB STATUS" and one or two paths.
    tokens = iter(log.decode(errors="replace").split("\0"))
    commit = seconds = ""
    for token in tokens:
        if not token.lstrip().startswith(":"):
            commit, _, seconds = token.strip().partition(" ")
            continue
        _, mode, before, blob, status = token.split()
        for _ in range(2 if status[0] in "RC" else 1):
            next(tokens)
        if mode.startswith(_REGULAR) and (blob != before or status[0] == "C"):
            found.append(Revision(path, commit, _moment(seconds), blob))
        if status[0] == "C":
            # What came before a copy is another file's history.
            break
    if not found:
        raise InvalidInput(f"{path.name} has no committed version. Commit it, or drop --git.")
    return found[::-1]


def is_edited(path: Path) -> bool:
    """Whether a file on disk differs from its last commit. A bare repository has none on disk."""
    if not path.exists():
        return False
    path = path.resolve()
    return bool(_git(path, "--no-optional-locks", "status", "--porcelain", "--", path.name))


def pending(history: list[Revision], done: dict[str, datetime]) -> list[Revision]:
    """The revisions after the last one loaded, dated so that time never runs backwards.

    `done` gives the time for which each loaded commit was recorded.
    """
    start = max((n + 1 for n, r in enumerate(history) if r.commit in done), default=0)
    clock = max(done.values()) if start else datetime.min.replace(tzinfo=UTC)
    dated = {(r.blob, done[r.commit]) for r in history[:start] if r.commit in done}
    now = datetime.now(UTC).replace(microsecond=0)
    waiting = []
    for revision in history[start:]:
        clock = max(clock, min(revision.at, now))
        # The same content for the same time would count as loaded already.
        if (revision.blob, clock) in dated:
            clock += TICK
        dated.add((revision.blob, clock))
        waiting.append(replace(revision, at=clock))
    return waiting


def _moment(seconds: str) -> datetime:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def _git(path: Path, *arguments: str, into: IO[bytes] | None = None) -> bytes:
    # In a git hook, these would point at the hook's repository, whatever the file's is.
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    try:
        done = subprocess.run(
            ["git", "--literal-pathspecs", "-C", str(path.parent), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=into or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name not in local},
            check=False,
        )
    except OSError as error:
        raise InvalidInput(f"--git needs the program git: {error.strerror}.") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise InvalidInput(f"Cannot read the git history of {path.name}: {reason}")
    return done.stdout or b""
