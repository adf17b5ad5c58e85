"""The place of a file or folder, which is the same in every clone of a git repository."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

# A URL or git's short form for ssh. The user and password are matched so as to leave them out.
_REMOTE = re.compile(r"(?:\w[\w+]*://(?:[^/]*@)?([^/:]+)(?::\d*)?/|(?:[^/]*@)?([^/:]{2,}):)/*(.*)")


@dataclass(frozen=True, slots=True)
class Place:
    """A `path` under any of some equal `roots`.

    In a git work tree, the roots are the repository's remotes and then its folders on this machine,
    the work tree last. Elsewhere there is one empty root. The first root is the one recorded.
    """

    roots: tuple[str, ...]
    path: str

    @classmethod
    def of(cls, path: Path) -> "Place":
        """A link to a file lies where the link is. A link to a folder is followed."""
        is_folder = path.is_dir()
        folder = (path if is_folder else path.absolute().parent).resolve()
        tree = next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)
        if tree is None:
            place = cls(("",), _text(folder))
        else:
            place = cls(_roots(tree), _text(folder).removeprefix(_text(tree)))
        return place if is_folder else place / _text(Path(path.name))

    def __truediv__(self, name: str) -> "Place":
        return Place(self.roots, f"{self.path}/{name}")

    def __str__(self) -> str:
        return self.roots[0] + self.path

    @property
    def spellings(self) -> list[str]:
        """Each way in which it may have been recorded, as before the repository had a remote."""
        return [root + self.path for root in self.roots]

    @property
    def folder(self) -> "Place":
        return Place(self.roots, self.path.rpartition("/")[0])

    @property
    def address(self) -> str:
        """How the `uri` of each file in this folder begins."""
        return Path(f"{self.roots[-1]}{self.path}/").as_uri().removesuffix("/") + "/"

    def has_vanished(self, recorded: str) -> bool:
        """Whether a recorded place is one that can be seen from here, and holds nothing."""
        for root in self.roots:
            if root and recorded.startswith(f"{root}/"):
                recorded = self.roots[-1] + recorded.removeprefix(root)
                break
        return Path(recorded).is_absolute() and not os.path.lexists(recorded)


def _text(path: Path) -> str:
    return path.as_posix().encode(errors="replace").decode().removesuffix("/")


def _roots(tree: Path) -> tuple[str, ...]:
    remotes = dict(
        entry.partition("\n")[::2]
        for entry in _git(tree, "config", "-z", "--get-regexp", r"^remote\..*\.url$").split("\0")
        if entry
    )
    names = sorted(remotes, key=lambda name: (name != "remote.origin.url", name))
    roots = [_repository(remotes[name], tree) for name in names]
    # A linked work tree is the same repository as the main one.
    if (tree / ".git").is_file() and (common := _git(tree, "rev-parse", "--git-common-dir")):
        roots.append(_repository(common.rstrip("\n"), tree))
    return (*roots, _text(tree))


def _repository(address: str, tree: Path) -> str:
    """One name for a repository, whether it is reached by ssh, by https or as a folder."""
    if not address.startswith("file://") and (found := _REMOTE.fullmatch(address)):
        name = f"{(found[1] or found[2]).lower()}/{found[3]}"
    else:
        name = _text((tree / address.removeprefix("file://")).resolve())
    return name.rstrip("/").removesuffix(".git").rstrip("/")


def _git(tree: Path, *arguments: str) -> str:
    """What git prints. With no git, a work tree is a folder like any other."""
    # In a git hook, these would point at the hook's repository.
    hooks = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hooks}
    try:
        done = subprocess.run(
            ["git", "-C", str(tree), *arguments], capture_output=True, env=environment, check=False
        )
    except OSError:
        return ""
    return done.stdout.decode(errors="replace")
