"""A name alone does not make a file the next version of a source."""

from quoth.ledger import Note, Reader
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.places.place import Place
from quoth.places.records import Whereabouts, known_files


def take_place(
    reader: Reader, source: Source, place: Place | None, run: str, *, named: bool
) -> list[Note]:
    """The notes to write with a file that is one source, if its place is news.

    Other content from another folder is refused, unless the user has `named` the source.
    """
    if place is None:
        return []
    known = (file for file in known_files(reader, [source.name]) if file.at.name == source.name)
    if (before := next(known, None)) is None:
        return [Whereabouts(source.name, source.name, str(place), _own(source, place)).note(run)]
    at = before.at
    if at.place == str(place):
        return []
    is_elsewhere = at.place and at.place.rpartition("/")[0] not in place.folder.spellings
    if is_elsewhere and not named and before.version and before.digest != source.digest:
        raise from_another_folder(source.name, at.place, place)
    return [Whereabouts(at.name, at.path, str(place), at.named or _own(source, place)).note(run)]


def _own(source: Source, place: Place) -> str | None:
    """The source's name, unless that is only what its file is called."""
    return None if place.path.endswith(f"/{source.name}") else source.name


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
