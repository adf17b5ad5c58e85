"""Text files as documents for `quoth.extract`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth.model.provenance import Source
from quoth.places import Documents, Listing, Located, Sighting
from quoth_loaders.document_text import SUFFIXES, is_converted, text_of
from quoth_loaders.files import File
from quoth_loaders.places import place_of


def documents(
    paths: str | Path | Iterable[str | Path], *, source: str | None = None, encoding: str = "utf-8"
) -> Iterator[Source | Rejected]:
    """Each text file as a source, or as a `Rejected` that says why it cannot be read.

    Of a folder, only the files that are named like text are taken. A document has the name that
    `load` gives it: its file's name, or its path within the folder. `source` replaces the name of
    one file, or goes before the names in one folder. A folder with nothing to read gives one source
    with no text, by which `extract` finds its last document gone.
    """
    listed = [paths] if isinstance(paths, str | Path) else list(paths)
    return Documents(partial(_each, listed, source, encoding))


def _each(
    listed: list[str | Path], source: str | None, encoding: str, taken: Documents
) -> Iterator[Source | Rejected]:
    if source is not None and len(listed) != 1:
        raise InvalidInput("--source names one file or one folder. Give the others on their own.")
    for file in [File.at(path, encoding) for path in listed]:
        place = place_of(file)
        if not file.is_folder:
            named = source is not None
            yield _document(file, Sighting(source or file.name, None, place, is_named=named), taken)
            continue
        members, has_text = file.files(), False
        folder = Listing(place, source, {member.name for member in members})
        for member in members:
            if member.suffix in SUFFIXES:
                seen = Sighting(folder.prefix + member.name, None, place / member.name, folder)
                yield (document := _document(member, seen, taken))
                has_text = has_text or isinstance(document, Source)
        if not has_text:
            yield Located.of(Sighting(source or file.name or "/", None, folder=folder), None, None)


def _document(file: File, seen: Sighting, taken: Documents) -> Source | Rejected:
    try:
        stored = taken.stored_text(file.digest, file.suffix) if is_converted(file) else None
        text = text_of(file) if stored is None else stored
        return Located.of(replace(seen, digest=file.digest), file.uri, text)
    except InvalidInput as error:
        return Rejected(where=seen.path, message=str(error), code=error.code)
