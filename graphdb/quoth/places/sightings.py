"""The files and folders that a command was given, and the documents that they turn out to be."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from quoth.model.load import Rejected
from quoth.model.provenance import Source
from quoth.places.place import Place
from quoth.places.records import KnownFile, Whereabouts


@dataclass(frozen=True, eq=False)
class Listing:
    """A folder that the user named, with the paths of all its `files`, read or not.

    `named` is its --source. A folder of texts that are not files has only that.
    """

    place: Place | None
    named: str | None = None
    files: Collection[str] = frozenset()

    @property
    def prefix(self) -> str:
        return f"{self.named}/" if self.named else ""

    def __str__(self) -> str:
        return self.named or str(self.place)


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """A file or text to read, by the `path` that it would be called if it were new.

    `is_named` says that the user gave that very name, with --source. Such a file, and a text with
    no place, is never taken for a document of another name.
    """

    path: str
    digest: str | None
    place: Place | None = None
    folder: Listing | None = None
    is_named: bool = False

    @property
    def named(self) -> str | None:
        return self.folder.named if self.folder else None


class Located(Source):
    """A document that knows where its file was seen.

    One with no text stands for a folder in which there is nothing to read.
    """

    _seen: Sighting

    @classmethod
    def of(cls, seen: Sighting, uri: str | None, text: str | None) -> "Located":
        located = cls(name=seen.path, digest=seen.digest, uri=uri, text=text)
        located._seen = seen
        return located

    @property
    def seen(self) -> Sighting:
        """A copy that the user has given another name is that source."""
        if self.name == self._seen.path:
            return self._seen
        return Sighting(self.name, self.digest, self._seen.place, is_named=True)


class Documents(Iterator[Source | Rejected]):
    """Documents that are read as they are taken. An extraction sets `stored_text` first.

    It gives the text that the graph holds for a file of this digest and suffix, if any.
    """

    def __init__(self, read: Callable[["Documents"], Iterator[Source | Rejected]]) -> None:
        self.stored_text: Callable[[str, str], str | None] = lambda digest, suffix: None
        self._each = read(self)

    def __next__(self) -> Source | Rejected:
        return next(self._each)


@dataclass(frozen=True)
class Sorting:
    """`found` has each sighting's document, but for a file that was given twice.

    `news` are the whereabouts to record, and `moved` the documents that have a new path, with the
    old one. `held` has all the documents that each folder was known to hold, gone or not, and
    `gone` those of them that are not there.
    """

    found: dict[Sighting, Whereabouts] = field(default_factory=dict)
    news: list[Whereabouts] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    held: dict[Listing, list[KnownFile]] = field(default_factory=dict)
    gone: dict[Listing, list[KnownFile]] = field(default_factory=dict)

    def too_large_a_loss(self, folder: Listing, leaving: int) -> str | None:
        """A folder that is half copied, or not mounted, looks like a large deletion."""
        held = max(leaving, sum(not file.gone for file in self.held[folder]))
        if leaving <= 2 or 2 * leaving <= held:
            return None
        return f"{leaving:,} of the {held:,} documents of {folder} have left it"
