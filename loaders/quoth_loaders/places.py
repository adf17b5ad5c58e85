"""The places of the files that are loaded or extracted, and so which sources they are."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from quoth.ledger import Load, Note, Reader, Repository, writer_of
from quoth.model import limits
from quoth.model.errors import Erased, InvalidInput, LimitExceeded
from quoth.model.load import Folder, Report
from quoth.model.provenance import Source
from quoth.places import Listing, Place, Sighting, Sorting, gone_note, sort_out, take_place
from quoth_loaders.files import File, plain_name
from quoth_loaders.format import Format
from quoth_loaders.formats.markdown import Markdown
from quoth_loaders.options import Options


def place_of(file: File) -> Place:
    """Where a file lies, though it may be read from a copy. Compressing it does not move it."""
    from urllib.request import url2pathname

    is_copy = file.uri and file.uri != file.path.absolute().as_uri()
    path = Path(url2pathname(urlsplit(file.uri).path)) if file.uri and is_copy else file.path
    place = Place.of(path)
    return place if file.is_folder else place.folder / plain_name(path.name)


class Placing:
    """What one load has to do with places. `name` is the source that the file is.

    A Markdown file is a document, and so keeps its source when it moves. `from_git` says that the
    file is a committed version, whose history git has followed through its moves.
    """

    def __init__(
        self,
        repo: Repository,
        head: Reader,
        file: File,
        format: type[Format],
        options: Options,
        *,
        from_git: bool,
    ) -> None:
        self._repo, self._head, self._file, self._options = repo, head, file, options
        self._from_git = from_git
        self._place = place_of(file) if file.uri else None
        self._has_documents = issubclass(format, Markdown) and bool(self._place)
        self._sorting = Sorting()
        self._emptied: list[str] = []
        self.name = options.source or file.name
        if self._has_documents and not file.is_folder:
            seen = Sighting(self.name, file.digest, self._place, is_named=bool(options.source))
            if from_git:
                self._has_documents = False
            elif self._sort({seen: file}, []):
                self.name = self._sorting.found[seen].name

    def instruct(self, reader: Format, *, complete: bool | None) -> None:
        """Tell the reader of a folder which source each document is, and which have gone."""
        if not (isinstance(reader, Markdown) and self._place):
            return
        if not self._file.is_folder:
            reader.source_names = {self._file.name: self.name}
            return
        members = self._file.files()
        folder = Listing(self._place, self._options.source, {each.name for each in members})
        files = {
            Sighting(folder.prefix + m.name, _digest(m), self._place / m.name, folder): m
            for m in members
            if m.suffix in reader.wanted
        }
        self._sort(files, [folder])
        sorting = self._sorting
        reader.source_names = {files[seen].name: at.name for seen, at in sorting.found.items()}
        # Only this format's own documents are its to find gone: extraction may know others.
        for documents in (sorting.held[folder], sorting.gone[folder]):
            documents[:] = [d for d in documents if Path(d.at.path).suffix.lower() in reader.wanted]
        if complete is False:
            sorting.gone.clear()
        else:
            claims = reader.recorded.examples([d.at.name for d in sorting.gone[folder]], limit=1)
            reader.gone = self._emptied = sorted({c.provenance.stored_name for c in claims})

    def applied(self, how: Load, source: Source, run: str, *, is_source: bool) -> Load:
        """The load with its notes of places. It is refused if its source lies elsewhere."""
        own = how.provenance and how.provenance.source
        news, named = self._sorting.news, bool(self._options.source)
        if self._has_documents and self._file.is_folder:
            # The versions of a named folder follow one another, whatever each is called on disk.
            how = replace(how, version=source) if named else how
        elif not self._has_documents and (is_source or isinstance(own, Folder)):
            version = own if isinstance(own, Folder) else source
            news = take_place(self._head, version, self._place, named=named, moves=self._from_git)
        notes = [*(at.note(run) for at in news), *self._gone(how, run)]
        return replace(how, notes=[*how.notes, *notes], gone=self._emptied)

    def recounted(self, report: Report) -> Report:
        """The documents that have gone were given to the load as sources, but were not read."""
        return report.model_copy(update={"sources": max(0, report.sources - len(self._emptied))})

    def _gone(self, how: Load, run: str) -> list[Note]:
        notes = []
        for folder, documents in self._sorting.gone.items():
            leaving = [each.at.name for each in documents if not each.gone]
            is_guarded = how.max_retract is None and not (self._from_git or self._repo.now().draft)
            if is_guarded and (loss := self._sorting.too_large_a_loss(folder, len(leaving))):
                raise LimitExceeded(
                    f"{loss}. Nothing was written. To review that first, add --draft NAME. "
                    "To allow it, give --max-retract 100%."
                )
            notes += [gone_note(run, name) for name in leaving]
        return notes

    def _sort(self, files: dict[Sighting, File], folders: list[Listing]) -> bool:
        """A blocked name is left out, since a note of its place would bring it back."""
        catalog, allowed = writer_of(self._repo).catalog(fresh=True), []
        for seen in files:
            try:
                catalog.refuse_blocked("source", seen.path)
                Source(name=seen.path)
            except (Erased, InvalidInput):
                continue
            allowed.append(seen)
        self._sorting = sort_out(self._head, allowed, folders, lambda seen: _text(files[seen]))
        return bool(allowed)


def _digest(file: File) -> str | None:
    """The reader reports a file that cannot be read."""
    try:
        return file.digest
    except InvalidInput:
        return None


def _text(file: File) -> str:
    try:
        return file.read_text(limits.SOURCE_TEXT)
    except InvalidInput:
        return ""
