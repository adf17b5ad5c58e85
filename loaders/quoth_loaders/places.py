"""The places of the files that are loaded or extracted."""

from quoth.places import Place
from quoth_loaders.files import File, plain_name


def place_of(file: File) -> Place:
    """A file keeps its place when it is compressed."""
    place = Place.of(file.path)
    return place if file.is_folder else place.folder / plain_name(file.path.name)
