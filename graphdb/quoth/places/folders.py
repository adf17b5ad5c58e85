"""Works out which known document each file is, and which documents have left their folders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import count
from urllib.parse import quote

from quoth.ledger import Reader
from quoth.places.records import KnownFile, Whereabouts, known_files, last_texts
from quoth.places.renames import are_alike, renamed
from quoth.places.sightings import Listing, Sighting, Sorting
from quoth.places.sources import from_another_folder, own_name

_EMPTY = sha256().hexdigest()


def sort_out(
    reader: Reader,
    sightings: Sequence[Sighting],
    folders: Sequence[Listing],
    text_of: Callable[[Sighting], str],
) -> Sorting:
    """Match files with documents: by place, by path, by equal content, and last by likeness.

    A file that has the path of a document from another folder, and other content, is refused.
    """
    paths = [each.path for each in sightings]
    named = [folder.named for folder in folders if folder.named]
    known = known_files(reader, paths, folders=named, every=bool(folders))
    placed = {file.at.place for file in known}
    strangers = [each for each in sightings if each.place and str(each.place) not in placed]
    if strangers and not folders:
        places = [place for each in strangers if each.place for place in each.place.spellings]
        digests = [each.digest for each in strangers if each.digest]
        known = known_files(reader, paths, places=places, digests=digests)
    return _Sorter(reader, sightings, folders, known, text_of).sort()


class _Sorter:
    def __init__(
        self,
        reader: Reader,
        sightings: Sequence[Sighting],
        folders: Sequence[Listing],
        known: Sequence[KnownFile],
        text_of: Callable[[Sighting], str],
    ) -> None:
        self._reader, self._folders, self._text_of = reader, folders, text_of
        self._sightings = _each_file_once(sightings)
        self._recorded = {file.at.name: file for file in known}
        # A source that was placed and then failed to be read has no version, and holds no name.
        self._known = sorted(
            (file for file in known if file.version),
            key=lambda file: (file.gone, not file.has_text),
        )
        self._by_path = _grouped(self._known, lambda file: file.at.path)
        self._by_place = _grouped(self._known, lambda file: file.at.place)
        self._pairs: dict[Sighting, KnownFile] = {}
        self._taken: set[KnownFile] = set()

    def sort(self) -> Sorting:
        for each in self._sightings:
            if each.named or each.is_named or not each.place:
                self._pair(each, self._by_path.get(each.path, ()))
        for each in self._unpaired():
            self._pair(each, self._lying_there(each))
        for each in self._unpaired():
            self._pair(each, (f for f in self._by_path.get(each.path, ()) if _may_be(each, f)))
        rewritten = self._part_rewritten()
        held = {folder: self._held_by(folder) for folder in self._folders}
        missing = [f for folder in held for f in held[folder] if self._has_left(folder, f)]
        self._pair_equal([*rewritten.values(), *missing])
        self._pair_alike([*rewritten.values(), *(file for file in missing if not file.gone)])
        for each, file in rewritten.items():
            if each not in self._pairs:
                self._pair(each, [file])
        left = {*missing, *rewritten.values()} - self._taken
        sorting = Sorting(held=held)
        for folder, files in held.items():
            sorting.gone[folder] = [file for file in files if file in left]
            left.difference_update(files)
        self._refuse_namesakes({file for files in sorting.gone.values() for file in files})
        self._name(sorting)
        return sorting

    def _unpaired(self) -> list[Sighting]:
        return [each for each in self._sightings if each not in self._pairs]

    def _pair(self, sighting: Sighting, candidates: Iterable[KnownFile]) -> None:
        if file := next((file for file in candidates if file not in self._taken), None):
            self._pairs[sighting] = file
            self._taken.add(file)

    def _lying_there(self, sighting: Sighting) -> Iterable[KnownFile]:
        """The documents last seen at a file's place. One folder may serve several --sources."""
        if sighting.is_named or not sighting.place:
            return ()
        places = sighting.place.spellings
        if sighting.folder:
            within = sighting.path.removeprefix(sighting.folder.prefix)
            places += [f"{old}/{within}" for old in self._former_places.get(sighting.folder, ())]
        there = (file for place in places for file in self._by_place.get(place, ()))
        return (file for file in there if file.at.named == sighting.named)

    @cached_property
    def _former_places(self) -> dict[Listing, list[str]]:
        """Where folders were before they moved: a vanished place, most of whose files are here."""
        unchanged: Counter[tuple[Listing, str]] = Counter()
        for each in self._sightings:
            for file in self._by_path.get(each.path, ()) if each.folder else ():
                old, tail = file.at.place or "", f"/{each.path}"
                if each.folder and file.digest == each.digest and old.endswith(tail):
                    unchanged[each.folder, old.removesuffix(tail)] += 1
        former = defaultdict(list)
        for (folder, old), number in unchanged.items():
            if folder.place and folder.place.has_vanished(old):
                had = (f for f in self._known if (f.at.place or "").startswith(f"{old}/"))
                if 2 * number > sum(file.has_text and not file.gone for file in had):
                    former[folder].append(old)
        return former

    def _part_rewritten(self) -> dict[Sighting, KnownFile]:
        """Undo each pair where another file has taken the document's text, or the reverse.

        That is how it looks when a file is renamed and another is put at its path.
        """
        changed = {s: f for s, f in self._pairs.items() if s.digest != f.digest}
        same = {file for sighting, file in self._pairs.items() if sighting not in changed}
        new_texts = {each.digest for each in (*changed, *self._unpaired())}
        old_texts = {file.digest for file in self._known if file not in same and not file.gone}
        suspects = {
            file: each
            for each, file in changed.items()
            if each.folder and each.place and (file.digest in new_texts or each.digest in old_texts)
        }
        parted = {}
        for file, text in last_texts(self._reader, list(suspects)):
            if not are_alike(text, self._text_of(each := suspects[file])):
                parted[each] = self._pairs.pop(each)
                self._taken.remove(file)
        return parted

    def _held_by(self, folder: Listing) -> list[KnownFile]:
        places = self._places_of(folder)
        # A source from before places were recorded has only the address of its file to go by.
        addresses = {folder.place.address} if folder.place else set()
        addresses |= {
            _folder_address(file, folder)
            for each, file in self._pairs.items()
            if folder.named and each.folder is folder and not file.at.place
        } - {""}

        def holds(file: KnownFile) -> bool:
            at, in_name = file.at, file.at.path.startswith(folder.prefix)
            if folder.named and at.named == folder.named:
                return in_name
            if at.place:
                may_be_here = in_name if folder.named else not at.named
                return may_be_here and at.place.startswith(places)
            if not (file.uri and folder.place):
                return bool(folder.named) and in_name and not at.named
            return in_name and _folder_address(file, folder) in addresses

        return [file for file in self._known if file.has_text and holds(file)]

    def _places_of(self, folder: Listing) -> tuple[str, ...]:
        own = folder.place.spellings if folder.place else []
        return tuple(f"{place}/" for place in (*own, *self._former_places.get(folder, ())))

    def _has_left(self, folder: Listing, file: KnownFile) -> bool:
        if file in self._taken:
            return False
        within = file.at.path.removeprefix(folder.prefix)
        for place in self._places_of(folder):
            if file.at.place and file.at.place.startswith(place):
                within = file.at.place.removeprefix(place)
        # A folder's listing leaves out hidden files, so it cannot tell that one has left.
        return within not in folder.files and not (folder.place and "/." in f"/{within}")

    def _pair_equal(self, missing: Sequence[KnownFile]) -> None:
        """Pair each new file with a document of equal content that is no longer where it was."""
        lost = set(missing)
        loose = [
            file
            for file in self._known
            if file.has_text and file not in self._taken and file.digest not in (None, _EMPTY)
        ]
        by_digest = _grouped(loose, lambda file: file.digest)
        by_file_name = _grouped(loose, lambda file: (file.digest, _file_name(file.at.path)))

        def has_moved(file: KnownFile, to: Sighting) -> bool:
            at = file.at
            if file in lost or not (to.place and at.place) or at.named == at.path:
                return file in lost
            return to.place.has_vanished(at.place)

        for keeps_name in (True, False):
            for each in self._unpaired():
                if each.is_named or not each.place or each.digest not in by_digest:
                    continue
                key = (each.digest, _file_name(each.path))
                equal = by_file_name.get(key, []) if keeps_name else by_digest[each.digest]
                self._pair(each, (f for f in equal if f not in self._taken and has_moved(f, each)))

    def _pair_alike(self, missing: Sequence[KnownFile]) -> None:
        olds = [file for file in dict.fromkeys(missing) if file not in self._taken]
        news = [each for each in self._unpaired() if each.folder and each.place]
        if olds and news:
            texts = ((each, self._text_of(each)) for each in news)
            for file, each in renamed(last_texts(self._reader, olds), texts):
                self._pair(each, [file])

    def _refuse_namesakes(self, gone: set[KnownFile]) -> None:
        for each in self._unpaired():
            for file in self._by_path.get(each.path, ()):
                moves_away = file in self._taken and self._path_of(file) != each.path
                if not (file.gone or file in gone or moves_away):
                    in_folder = each.folder is not None
                    raise from_another_folder(
                        each.path, file.at.place, each.place, in_folder=in_folder
                    )

    @cached_property
    def _path_of(self) -> Callable[[KnownFile], str]:
        return {file: _new_path(each, file) for each, file in self._pairs.items()}.__getitem__

    def _name(self, sorting: Sorting) -> None:
        """Give each sighting its source. A new file at a vacated path needs a name of its own."""
        names = {file.at.name for file in self._known}
        wanted = {each.path for each in self._sightings}
        for each in self._sightings:
            place = each.place and str(each.place)
            if file := self._pairs.get(each):
                old, path = file.at, self._path_of(file)
                kept = old.named if path == old.path else None
                at = Whereabouts(old.name, path, place or old.place, each.named or kept)
                if path != old.path:
                    sorting.moved[old.name] = old.path
            else:
                numbered = (f"{each.path} ({number})" for number in count(2))
                name = each.path
                if name in names:
                    name = next(n for n in numbered if n not in names and n not in wanted)
                named = own_name(each.path, each.place) if each.is_named else each.named
                at = Whereabouts(name, each.path, place or None, named)
            sorting.found[each] = at
            before = self._recorded.get(at.name)
            if at != (before.at if before else Whereabouts(at.name, at.name)) or (
                before and before.gone
            ):
                sorting.news.append(at)
        # If the writing is cut short, a path must have been vacated before it is taken again.
        sorting.news.sort(key=lambda at: at.name not in sorting.moved)


def _each_file_once(sightings: Sequence[Sighting]) -> list[Sighting]:
    """A file may be in two of the folders given. It keeps its path in the outer one."""
    longest_last = sorted(sightings, key=lambda each: len(each.path))
    kept = set({each.place or each: each for each in longest_last}.values())
    return [each for each in sightings if each in kept]


def _may_be(sighting: Sighting, file: KnownFile) -> bool:
    """Whether a file is the document whose path it has, though it was not found by its place."""
    if file.at.place is None or file.digest == sighting.digest:
        return True
    return bool(sighting.place and file.at.place in sighting.place.spellings)


def _new_path(sighting: Sighting, file: KnownFile) -> str:
    """A document keeps its path when it is only reached through a folder further in."""
    stays = sighting.place and file.at.place in sighting.place.spellings
    return file.at.path if stays and file.at.path.endswith(f"/{sighting.path}") else sighting.path


def _folder_address(file: KnownFile, folder: Listing) -> str:
    """The `uri` of a document's file, less its path in a folder. Empty if it does not end so."""
    within = quote(file.at.path.removeprefix(folder.prefix))
    start, found, rest = (file.uri or "").rpartition(f"/{within}")
    return f"{start}/" if found and "/" not in rest else ""


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _grouped(
    files: Iterable[KnownFile], key: Callable[[KnownFile], object]
) -> dict[object, list[KnownFile]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return groups
