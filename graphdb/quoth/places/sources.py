"""Records where a file lies, and refuses another folder's file that has its source's name."""

from quoth.ledger import Reader
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.places.place import Place
from quoth.places.records import Whereabouts, known_files


def take_place(
    reader: Reader, source: Source, place: Place | None, *, named: bool, moves: bool = False
) -> list[Whereabouts]:
    """The place to record for a file's source. Empty if the graph has that place already.

    Other content from another folder is refused, unless the user has `named` the source. With
    `moves`, it may also come from elsewhere in its repository, if the old file is no longer there.
    """
    if place is None:
        return []
    known = (file for file in known_files(reader, [source.name]) if file.at.name == source.name)
    if (before := next(known, None)) is None:
        return [Whereabouts(source.name, source.name, str(place), own_name(source.name, place))]
    at = before.at
    if at.place == str(place):
        return []
    if at.place and before.version and before.digest != source.digest and not named:
        is_beside = at.place.rpartition("/")[0] in place.folder.spellings
        in_repository = at.place.startswith(tuple(f"{root}/" for root in place.roots))
        if not (is_beside or (moves and in_repository and place.has_vanished(at.place))):
            raise from_another_folder(source.name, at.place, place)
    return [Whereabouts(at.name, at.path, str(place), at.named or own_name(source.name, place))]


def own_name(name: str, place: Place | None) -> str | None:
    """A source's name, unless that is only what its file is called."""
    return None if place and place.path.endswith(f"/{name}") else name


def from_another_folder(
    name: str, before: str | None, place: Place | None, *, in_folder: bool = False
) -> InvalidInput:
    same, other = (
        (f"name that file alone, with --source {name}", "give its folder a --source of its own")
        if in_folder
        else (f"give --source {name}", "give it another name with --source")
    )
    return InvalidInput(
        f"The source {name} was read from {before}, and {place} has the same name but other "
        f"content. If it is the next version, {same}. If not, {other}. Nothing was written."
    )
