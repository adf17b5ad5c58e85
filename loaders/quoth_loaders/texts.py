"""Text files as documents for `quoth.extract`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth.model.provenance import Source
from quoth_loaders.document_text import READABLE, SUFFIXES, text_of
from quoth_loaders.files import File


def documents(
    paths: str | Path | Iterable[str | Path], *, source: str | None = None, encoding: str = "utf-8"
) -> Iterator[Source | Rejected]:
    """Each text file as a source, or as a `Rejected` that says why it cannot be read.

    Of a folder, only the files that are named like text are taken. A document has the name that
    `load` gives it: its file's name, or its path within the folder. `source` replaces the name of
    one file, or goes before the names in one folder.
    """
    listed = [paths] if isinstance(paths, str | Path) else list(paths)
    if source is not None and len(listed) != 1:
        raise InvalidInput("--source names one file or one folder. Give the others on their own.")
    for file in [File.at(path, encoding) for path in listed]:
        if not file.is_folder:
            yield _document(file, source or file.name)
            continue
        members = [member for member in file.files() if member.suffix in SUFFIXES]
        if not members:
            raise InvalidInput(
                f"The folder {file.name} holds no text file ({', '.join(READABLE)}). "
                "To read files of another kind, name them."
            )
        for member in members:
            yield _document(member, f"{source}/{member.name}" if source else member.name)


def _document(file: File, name: str) -> Source | Rejected:
    try:
        text = text_of(file)
        return Source(name=name, digest=file.digest, uri=file.uri, text=text)
    except InvalidInput as error:
        return Rejected(where=name, message=str(error), code=error.code)
