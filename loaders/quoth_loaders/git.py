"""The committed versions of a file or a folder."""

import os
import re
import shutil
import subprocess
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from quoth.model.errors import InvalidInput
from quoth.model.times import TICK
from quoth_loaders.files import LFS_POINTER, File, plain_name

_REGULAR = "100"
_ATTRIBUTES = ".gitattributes"
_POINTER = 1_024
"""The most bytes that a Git LFS pointer has."""

_LFS_ID = re.compile(rb"^oid sha256:([0-9a-f]{64})$", re.MULTILINE)
_LOG = (
    *("log", "--first-parent", "--diff-merges=first-parent", "--root", "--no-show-signature"),
    *("--no-abbrev", "-z", "--format=%H %ct"),
)
_SETTINGS = (
    *("diff.relative=false", "diff.renames=true", "diff.renameLimit=0", "log.follow=false"),
    *("i18n.logOutputEncoding=UTF-8", "color.ui=false", "status.showUntrackedFiles=normal"),
    *("core.autocrlf=false", "core.eol=lf", "core.splitIndex=false", "core.fsmonitor=false"),
    *("core.sparseCheckout=false", f"diff.orderFile={os.devnull}"),
    *(f"core.attributesFile={os.devnull}", f"core.hooksPath={os.devnull}"),
)
"""These overrule the user's own, so that everyone gets the same history and the same bytes."""


@dataclass(frozen=True)
class Revision:
    """One committed version of what is at `path`, which reports call `name`.

    `at` is its commit's date, and `blob` git's id for its content: for a `folder`, a tree.
    `tracked` is its path in that commit, from the root of the repository at `git_dir`.
    """

    path: Path
    name: str
    commit: str
    at: datetime
    blob: str
    git_dir: Path
    tracked: str
    folder: bool = False

    @contextmanager
    def checked_out(self, encoding: str) -> Iterator[File]:
        """A temporary copy. The working tree is not touched."""
        with TemporaryDirectory(prefix="quoth-") as temporary:
            copy = Path(temporary, "copy", self.path.name or "folder")
            copy.parent.mkdir()
            _check_out(self, copy, Path(temporary))
            yield File(copy, self.name, encoding, self.path.as_uri())


def in_turn(revisions: Sequence[Revision], encoding: str) -> Generator[Future[File], None, None]:
    """A copy of each revision, which lasts until the next is asked for.

    git writes each copy while the one before it is being loaded.
    """
    with ExitStack() as current, ExitStack() as ahead, ThreadPoolExecutor(1) as pool:
        copies = (pool.submit(ahead.enter_context, r.checked_out(encoding)) for r in revisions)
        coming = next(copies, None)
        while copy := coming:
            wait([copy])
            current.close()
            current.push(ahead.pop_all())
            coming = next(copies, None)
            yield copy


class History:
    """The versions of one path, along the first parents of HEAD, and across renames of a file."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.path = path.resolve()
        self.folder = self.path.is_dir()
        self.name = name or (self.path.name if self.folder else plain_name(self.path.name))
        self._within = self.path if self.folder else self.path.parent
        self._git_dir = Path(self._line("rev-parse", "--absolute-git-dir"))
        self.revisions = (self._of_folder() if self.folder else self._of_file())[::-1]
        """Oldest first."""
        if not self.revisions:
            raise InvalidInput(f"{self.name} has no committed version. Commit it, or drop --git.")

    def _line(self, *arguments: str) -> str:
        return os.fsdecode(_git(self._within, *arguments).removesuffix(b"\n"))

    def _revision(self, commit: str, seconds: str, blob: str, tracked: str) -> Revision:
        at = _moment(seconds)
        return Revision(self.path, self.name, commit, at, blob, self._git_dir, tracked, self.folder)

    def earlier_names(self) -> list[str]:
        """What a file of this type was called before, the latest first, if no other is now."""
        if self.folder:
            return []
        files = (self.path.with_name(PurePosixPath(r.tracked).name) for r in self.revisions[::-1])
        return [
            str(PurePosixPath(self.name).with_name(plain_name(file.name)))
            for file in dict.fromkeys(files)
            if file.suffixes[-1:] == self.path.suffixes[-1:] and not file.exists()
        ]

    def is_edited(self) -> bool:
        """Whether it differs on disk from its last commit. A bare repository has none on disk."""
        status = ("--no-optional-locks", "status", "--porcelain", "--", str(self.path))
        return self.path.exists() and bool(_git(self._within, *status))

    def pending(
        self, done: Mapping[str, datetime], start_at: str | None, skip: Sequence[str]
    ) -> tuple[list[Revision], list[str]]:
        """The revisions to load, dated so that time never runs backwards, and any warnings.

        `done` gives the time for which each loaded commit was recorded, the latest first.
        """
        skipped = set(map(self._commit, skip))
        history = [revision for revision in self.revisions if revision.commit not in skipped]
        age = self._ages
        last = next(iter(done), None)
        loaded = min((age[commit] for commit in done if commit in age), default=len(age))
        waiting = [revision for revision in history if age[revision.commit] < loaded]
        if start_at is not None:
            if (start := self._commit(start_at)) not in age:
                raise InvalidInput(f"Commit {start_at} is not among the first parents of HEAD.")
            # The version that stood at that commit may have been made before it.
            first = min(
                (age[r.commit] for r in history if age[r.commit] >= age[start]), default=len(age)
            )
            waiting = [revision for revision in waiting if age[revision.commit] <= first]
        warnings = []
        if last and last not in age and not self._is_merged(last):
            if start_at is None:
                raise self._shallow() if self._boundary else self._rewritten(last, waiting)
            waiting = waiting or history[-1:]
            warnings.append(
                f"Git commit {last[:10]}, which was loaded last, is not in this history. "
                "The versions loaded before stay in the graph, and these follow them."
            )
        elif start_at is None and waiting and waiting[0].commit == self._boundary:
            raise self._shallow()
        elif last in age and all(revision.commit != last for revision in self.revisions):
            warnings.append(
                f"Git commit {last[:10]} was loaded from a shallow clone, so the graph lacks the "
                "versions before it. To have those, load this history into another graph."
            )
        return self._dated(waiting, done), warnings

    def _dated(self, waiting: list[Revision], done: Mapping[str, datetime]) -> list[Revision]:
        clock = max(done.values(), default=datetime.min.replace(tzinfo=UTC))
        now = datetime.now(UTC).replace(microsecond=0)
        # The same content for the same time would count as loaded already.
        blobs = {revision.commit: revision.blob for revision in self.revisions}
        taken = {(blobs.get(commit), at) for commit, at in done.items()}
        dated = []
        for revision in waiting:
            clock = max(clock, min(revision.at, now))
            if (revision.blob, clock) in taken or (None, clock) in taken:
                clock += TICK
            taken.add((revision.blob, clock))
            dated.append(replace(revision, at=clock))
        return dated

    def _shallow(self) -> InvalidInput:
        return InvalidInput(
            f"This is a shallow clone, so the history of {self.name} is cut short and its first "
            "date may be false. Run `git fetch --unshallow`; in GitHub Actions, check out with "
            f"`fetch-depth: 0`. Or accept that with --start-at {(self._boundary or '')[:10]}."
        )

    def _rewritten(self, last: str, waiting: list[Revision]) -> InvalidInput:
        start = (waiting or self.revisions[-1:])[0].commit
        return InvalidInput(
            f"{self.name} was last loaded from git commit {last[:10]}, which is not in this "
            "history: it was rewritten, or this is an older or another branch. Check out the right "
            f"one, or load into another graph, or go on from here with --start-at {start[:10]}."
        )

    @cached_property
    def _ages(self) -> dict[str, int]:
        """How many first parents back from HEAD each commit is."""
        commits = _git(self._within, "rev-list", "--first-parent", "HEAD", "--").decode().split()
        return {commit: age for age, commit in enumerate(commits)}

    @cached_property
    def _boundary(self) -> str | None:
        """In a shallow clone, the commit whose parent is missing. It seems to add every file."""
        oldest = next(reversed(self._ages))
        header = _git(self._within, "cat-file", "commit", oldest).partition(b"\n\n")[0]
        return oldest if b"\nparent " in header else None

    def _is_merged(self, commit: str) -> bool:
        try:
            _git(self._within, "merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD")
        except InvalidInput:
            return False
        return True

    def _commit(self, given: str) -> str:
        try:
            whole = ("rev-parse", "--verify", "--end-of-options", f"{given}^{{commit}}")
            return _git(self._within, *whole).decode().strip()
        except (InvalidInput, ValueError):
            raise InvalidInput(f'The repository of {self.name} has no commit "{given}".') from None

    def _of_file(self) -> list[Revision]:
        log = _git(self._within, *_LOG, "--follow", "--raw", "--", self.path.name)
        found = []
        # Each commit is "HASH TIME", then ":MODE MODE BLOB BLOB STATUS" and one or two paths.
        tokens = iter(os.fsdecode(log).split("\0"))
        commit = seconds = ""
        for token in tokens:
            if not token.lstrip().startswith(":"):
                commit, _, seconds = token.strip().partition(" ")
                continue
            _, mode, before, blob, status = token.split()
            *_, tracked = islice(tokens, 2 if status[0] in "RC" else 1)
            if mode.startswith(_REGULAR) and (blob != before or status[0] == "C"):
                found.append(self._revision(commit, seconds, blob, tracked))
            if status[0] == "C":
                # What came before a copy is another file's history.
                break
        return found

    def _of_folder(self) -> list[Revision]:
        log = _git(self.path, *_LOG, "--no-patch", "--", ".").decode().replace("\0", " ").split()
        commits = dict(zip(log[::2], log[1::2], strict=True))
        asked = "".join(f"{commit}:./\n" for commit in commits).encode()
        trees = _git(self.path, "cat-file", "--batch-check", given=asked).decode().splitlines()
        tracked = self._line("rev-parse", "--show-prefix")
        return [
            self._revision(commit, seconds, tree.split()[0], tracked)
            for (commit, seconds), tree in zip(commits.items(), trees, strict=True)
            if tree.split()[1] == "tree"
        ]


def _moment(seconds: str) -> datetime:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def _check_out(revision: Revision, copy: Path, scratch: Path) -> None:
    """Write a revision as `git checkout` would, with its commit's filters and encodings.

    git gets an index and a work tree of its own, which hold only these files and .gitattributes.
    """
    inside = PurePosixPath(revision.tracked)
    attributes = [str(parent / _ATTRIBUTES) for parent in inside.parents]
    tree, index = scratch / "tree", scratch / "index"
    tree.mkdir()

    def git(*arguments: str, given: bytes = b"") -> bytes:
        own = ("--git-dir", str(revision.git_dir), "--work-tree", str(tree))
        return _git(tree, *own, *arguments, given=given, index=index, about=revision.name)

    entries, files = [], []
    listing = git("ls-tree", "-r", "-z", revision.commit, "--", str(inside), *attributes)
    for entry in listing.split(b"\0")[:-1]:
        about, _, name = entry.partition(b"\t")
        path = PurePosixPath(os.fsdecode(name))
        if not about.startswith(_REGULAR.encode()) or ".." in path.parts:
            continue
        # Hidden files in a folder are never read.
        is_hidden = any(part.startswith(".") for part in path.parts[len(inside.parts) :])
        if path.is_relative_to(inside) and not is_hidden:
            files.append(name)
        entries.append(entry + b"\0")
    git("update-index", "-z", "--index-info", given=b"".join(entries))
    git("checkout-index", "-z", "--stdin", given=b"".join(name + b"\0" for name in files))
    for name in files:
        if (written := tree / os.fsdecode(name)).stat().st_size <= _POINTER:
            _replace_pointer(revision.git_dir, written)
    if files:
        (tree / inside).rename(copy)
    else:
        copy.mkdir()


def _replace_pointer(git_dir: Path, path: Path) -> None:
    """Put a file in place of its Git LFS pointer, if it has been fetched."""
    content = path.read_bytes()
    if content.startswith(LFS_POINTER) and (found := _LFS_ID.search(content)):
        id = found[1].decode()
        common = os.fsdecode(_git(git_dir, "rev-parse", "--git-common-dir").strip())
        stored = git_dir / common / "lfs" / "objects" / id[:2] / id[2:4] / id
        if stored.is_file():
            shutil.copyfile(stored, path)


def _git(
    within: Path, *arguments: str, given: bytes = b"", index: Path | None = None, about: str = ""
) -> bytes:
    # In a git hook, these would point at the hook's repository, whatever the file's is.
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in local}
    # Git LFS would download every version of a file.
    environment |= {"GIT_LFS_SKIP_SMUDGE": "1", "LANGUAGE": "en"}
    environment |= {"GIT_INDEX_FILE": str(index)} if index else {}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", *settings, "--literal-pathspecs", "-C", str(within), *arguments],
            input=given,
            capture_output=True,
            env=environment,
            check=False,
        )
    except OSError as error:
        raise InvalidInput(f"--git needs the program git: {error.strerror}.") from None
    # If a filter or an encoding fails, git says so, and writes the stored bytes all the same.
    if done.returncode or (index and re.search(b"^error: ", done.stderr, re.MULTILINE)):
        reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        what = f"of {about}" if about else f"in {within.name}"
        raise InvalidInput(f"Cannot read the git history {what}: {reason}")
    return done.stdout
