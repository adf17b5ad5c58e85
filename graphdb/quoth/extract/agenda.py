"""Decides which documents need reading, and which have moved or gone, before any call is made."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from os import SEEK_END
from pathlib import PurePath
from typing import IO, NamedTuple

from quoth.extract import records
from quoth.extract.method import digest
from quoth.extract.readings import Holding, LastReading, Recipe
from quoth.extract.records import pages
from quoth.extract.report import Due, Reason, ReportBuilder
from quoth.format.encoding import shown
from quoth.ledger import Allowance, Repository, reader_of, writer_of
from quoth.model.errors import Erased, InvalidInput, LimitExceeded
from quoth.model.load import Rejected
from quoth.model.pages import PAGE_BREAK
from quoth.model.provenance import Source
from quoth.places import (
    Documents,
    Listing,
    Located,
    Sighting,
    Sorting,
    Whereabouts,
    known_files,
    sort_out,
    versions_with_text,
)

_NAMED = 10
_WARNINGS = {
    "blocked": "Left unread, as they were erased and are blocked from coming back",
    "withdrawn": "Left unread until they change, as their text was judged wrong",
    "unrelated": "Left unread, as they were last read under a schema that {schema} does not "
    "follow (add --again to read them too)",
    "emptied": "These are now empty, which retracts all that they said",
    "scanned": "Pages with no text, which may be scans that need OCR, give no claims",
}


@dataclass(frozen=True, slots=True)
class Document:
    """A document to read. Its source has the name under which it first came, and `path` is today's.

    It is `cited` if the extractor may already have claims from it.
    """

    source: Source
    path: str
    cited: bool
    reasons: tuple[Reason, ...]


class Departure(NamedTuple):
    """A document has left a folder. With an `extractor`, that one's claims from it are to go."""

    name: str
    folder: str
    extractor: str | None


class _Kept(NamedTuple):
    """A text in the temporary file, with its own digest and that of its version."""

    offset: int
    version: str | None
    text_digest: str
    is_blank: bool
    blank_pages: str


class Agenda:
    """The documents that are due. Their texts wait in a temporary file, and so take no memory.

    `news` are the places to record.
    """

    def __init__(
        self,
        repo: Repository,
        recipe: Recipe,
        totals: ReportBuilder,
        file: IO[bytes],
        *,
        again: bool,
        max_retract: int | str | None,
    ) -> None:
        now = repo.now()
        self._reader, self._catalog = reader_of(now), writer_of(repo).catalog(fresh=True)
        self._is_drafted = bool(now.draft)
        self._stale = dict.fromkeys(records.stale_readings(repo) if now.draft else ())
        self._recipe, self._totals, self._file, self._again = recipe, totals, file, again
        self._allowance = None if max_retract is None else Allowance.parse(max_retract)
        self._withdrawn = records.withdrawn_versions(self._reader)
        self._due: list[tuple[_Kept, Whereabouts, bool, tuple[Reason, ...]]] = []
        self._noted: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self.news: list[Whereabouts] = []
        self.departures: list[Departure] = []

    @property
    def size(self) -> int:
        return len(self._due)

    def __iter__(self) -> Iterator[Document]:
        for kept, at, cited, reasons in self._due:
            uri, text = self._fetch(kept)
            source = Source(name=at.name, digest=kept.version, uri=uri, text=text)
            yield Document(source, at.path, cited, reasons)

    def consider(self, documents: Iterable[Source | Rejected], folder: str | None) -> None:
        """Take the given documents. If they have a `folder`, they are all that it holds."""
        if isinstance(documents, Documents):
            documents.stored_text = self._stored_text
        texts, folders = self._take(documents, folder)
        sorting = sort_out(self._reader, list(texts), folders, lambda s: self._fetch(texts[s])[1])
        self._totals.counts["documents"] -= len(texts) - len(sorting.found)
        if not self._totals.counts["documents"]:
            for empty in (each for each in folders if each.place and not sorting.held[each]):
                raise InvalidInput(
                    f"The folder {empty.place} holds no text file, PDF, Word file or web page. "
                    "To read files of another kind, name them."
                )
        self._depart(sorting)
        self.news, self._totals.counts["moved"] = sorting.news, len(sorting.moved)
        emptied = []
        for page in pages(sorting.found.items()):
            last = self._last_readings(at.name for _, at in page)
            for seen, at in page:
                kept = texts[seen]
                reasons = self._add(kept, at, last[at.name])
                if kept.is_blank and "text" in reasons:
                    self._note("emptied", at.path)
                    emptied.append(at.name)
                elif kept.blank_pages and reasons:
                    self._note("scanned", f"{at.path} (page {kept.blank_pages})")
        self._check_emptying(emptied, [at.name for at in sorting.found.values()])
        self._warn()

    def consider_stored(self, within: str | None) -> None:
        """Take the graph's own texts. One graph may hold unrelated sets, each with its schema."""
        version = self._recipe.schema_version
        stored = records.stored_texts(self._reader, within)
        for page in pages(stored, lambda each: len(each[1].text or "")):
            readings = self._last_readings(source.name for _, source in page)
            for path, source in page:
                self._totals.counts["documents"] += 1
                last = readings[source.name]
                before = last.recipe.schema_version if last.recipe else version
                if self._is_blocked(path):
                    continue
                if self._again or before == version or self._catalog.follows(version, before):
                    self._add(self._keep(source), Whereabouts(source.name, path), last)
                else:
                    self._note("unrelated", path)
        self._warn()

    def _take(
        self, documents: Iterable[Source | Rejected], named: str | None
    ) -> tuple[dict[Sighting, _Kept], list[Listing]]:
        texts: dict[Sighting, _Kept] = {}
        folders: dict[Listing, None] = {}
        names: set[str] = set()
        for each in documents:
            if isinstance(each, Located) and each.seen.folder:
                folders[each.seen.folder] = None
                if each.text is None:
                    continue
            names.add(name := _checked_name(each, named, names))
            self._totals.counts["documents"] += 1
            if self._is_blocked(name):
                continue
            if isinstance(each, Rejected):
                self._totals.fail(name, each.message)
            elif each.text is None:
                self._totals.fail(name, "The source has no text.")
            else:
                seen = each.seen if isinstance(each, Located) else Sighting(name, each.digest)
                texts[seen] = self._keep(each)
        if named is None:
            return texts, list(folders)
        on_disk = next((each for each in folders if each.named == named), Listing(None, named))
        given = (name.removeprefix(on_disk.prefix) for name in names)
        whole = replace(on_disk, files={*on_disk.files, *given})
        return {replace(seen, folder=whole): kept for seen, kept in texts.items()}, [whole]

    def _stored_text(self, digest: str, suffix: str) -> str | None:
        """Spares an unchanged file its conversion. Spans count in this text in any case."""
        id = self._versions.get((digest, suffix))
        found = versions_with_text(self._reader, [id]) if id else {}
        return next((version.text for version in found.values()), None)

    @cached_property
    def _versions(self) -> dict[tuple[str | None, str], str | None]:
        known = known_files(self._reader, [], every=True)
        return {
            (file.digest, PurePath(file.at.place or "").suffix.lower()): file.version
            for file in known
            if file.has_text
        }

    def _keep(self, source: Source) -> _Kept:
        offset, text = self._file.seek(0, SEEK_END), source.text or ""
        pickle.dump((source.uri, text), self._file)
        return _Kept(offset, source.digest, digest(text), not text.strip(), _blank_pages(text))

    def _fetch(self, kept: _Kept) -> tuple[str | None, str]:
        self._file.seek(kept.offset)
        uri, text = pickle.load(self._file)
        return uri, text

    def _last_readings(self, names: Iterable[str]) -> dict[str, LastReading]:
        return records.last_readings(self._reader, list(names), self._recipe.extractor)

    def _depart(self, sorting: Sorting) -> None:
        for folder, files in sorting.gone.items():
            holdings = records.holdings(self._reader, (file.at.name for file in files))
            gone, listed = {file.at.name for file in files}, {each[:2] for each in holdings}
            holdings += [
                Holding(*it, 0) for it in self._stale if it[0] in gone and it not in listed
            ]
            read = {each.name for each in holdings}
            leaving = [file.at for file in files if not file.gone or file.at.name in read]
            if not leaving:
                continue
            self._check_loss(sorting, folder, len(leaving), sum(each.claims for each in holdings))
            where = str(folder)
            self.departures += [Departure(name, where, by) for name, by, _ in holdings]
            self.departures += [
                Departure(at.name, where, None) for at in leaving if at.name not in read
            ]
            self._totals.counts["gone"] += len(leaving)
            self._totals.list("due", [Due(source=at.path, reasons=("gone",)) for at in leaving])

    def _check_loss(self, sorting: Sorting, folder: Listing, leaving: int, claims: int) -> None:
        if self._allowance is None:
            loss = sorting.too_large_a_loss(folder, leaving)
        else:
            held = records.holdings(self._reader, (file.at.name for file in sorting.held[folder]))
            is_over = claims > self._allowance.of(sum(each.claims for each in held))
            loss = f"Documents have left {folder}" if is_over else None
        if loss and self._is_drafted:
            self._totals.list("warnings", [f"{loss}."])
        elif loss:
            raise LimitExceeded(
                f"{loss}, which would retract {claims:,} claims. Nothing was written. To review "
                f"that first, add --draft NAME. To allow it, give --max-retract {claims}."
            )

    def _check_emptying(self, emptied: list[str], given: list[str]) -> None:
        """An export that failed may leave every file in its place, and empty."""
        if len(emptied) <= 2 or 2 * len(emptied) <= len(given):
            return
        holdings = records.holdings(self._reader, given)
        claims = {name: count for name, by, count in holdings if by == self._recipe.extractor}
        lost, held = sum(claims.get(name, 0) for name in emptied), sum(claims.values())
        if lost > (self._allowance.of(held) if self._allowance else 0):
            raise LimitExceeded(
                f"{len(emptied):,} of {len(given):,} documents are now empty, which would retract "
                f"{lost:,} claims. If that is right, give --max-retract {lost}. "
                "Nothing was written."
            )

    def _is_blocked(self, name: str) -> bool:
        try:
            self._catalog.refuse_blocked("source", name)
        except Erased:
            self._note("blocked", name)
            return True
        return False

    def _add(self, kept: _Kept, at: Whereabouts, last: LastReading) -> tuple[Reason, ...]:
        if (at.name, kept.version) in self._withdrawn:
            self._note("withdrawn", at.path)
            return ()
        reasons = last.outdated_by(kept.version, kept.text_digest, self._recipe)
        if not reasons and (at.name, self._recipe.extractor) in self._stale:
            reasons = ("stale",)
        if reasons := reasons or (("again",) if self._again else ()):
            self._due.append((kept, at, last.cited, reasons))
            self._totals.list("due", [Due(source=at.path, reasons=reasons)])
        else:
            self._totals.counts["up_to_date"] += 1
        return reasons

    def _note(self, warning: str, path: str) -> None:
        self._noted[warning] += 1
        self._examples.setdefault(warning, path)

    def _warn(self) -> None:
        for warning, count in self._noted.items():
            text = _WARNINGS[warning].format(schema=self._recipe.schema_version)
            others = f" and {count - 1:,} more" if count > 1 else ""
            self._totals.list("warnings", [f"{text}: {self._examples[warning]}{others}."])


def _blank_pages(text: str) -> str:
    """Their numbers, such as "2, 5"."""
    each = text.split(PAGE_BREAK) if text.strip() else ()
    numbers = [str(number) for number, page in enumerate(each, 1) if not page.strip()]
    return ", ".join(numbers[:_NAMED]) + " and more" * (len(numbers) > _NAMED)


def _checked_name(document: object, folder: str | None, taken: set[str]) -> str:
    if not isinstance(document, Source | Rejected):
        raise InvalidInput(
            f"A document is a Source with its text, not {type(document).__name__}. "
            "For files, give quoth_loaders.documents(paths)."
        )
    name = document.name if isinstance(document, Source) else document.where
    if folder is not None and not name.startswith(f"{folder}/"):
        # All that the folder really holds would count as gone, and be retracted.
        raise InvalidInput(
            f"The document {shown(name)} is not in the folder {shown(folder)}: its name "
            f"must begin with {shown(folder + '/')}. Give the same source to "
            "quoth_loaders.documents, or none here. Nothing was read."
        )
    if name in taken:
        raise InvalidInput(
            f"Two documents are named {shown(name)}. Give the folder that holds both, or "
            "extract each with a --source of its own. Nothing was read."
        )
    return name
