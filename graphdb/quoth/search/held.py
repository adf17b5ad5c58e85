"""Searches what a draft holds, which no index knows, by reading all of it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import chain, zip_longest
from typing import NamedTuple

from quoth.format.encoding import Document
from quoth.ledger import Reader, users_changes
from quoth.places import held_files, known_files, versions_with_text
from quoth.search import lucene, passages
from quoth.search.matching import COMMON, Filters, Match, Term


class _Entry(NamedTuple):
    """An active claim, or the current text of a source, which has no `kind`."""

    id: str
    source: str
    stems: str
    kind: str | None
    fields: Document


class HeldIndex:
    """Adds the reader's held changes, if it has any, to what the graph's index finds.

    `replaced` are the graph's texts that the changes replace, or find gone.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader, self.replaced, self._texts = reader, list[str](), list[str]()
        files = held_files(reader)
        known = known_files(reader.without_held(), list(files)) if files else []
        stored = {file.at.name: file for file in known}
        for name, file in files.items():
            old = stored.get(name)
            was = old.version if old and not old.gone else None
            now = None if file.gone else file.current.id if file.current else old and old.version
            if was != now:
                self.replaced += [was] if was else []
                self._texts += [now] if now else []

    def counted(
        self, words: Sequence[str], stored: Sequence[Term], among: Sequence[Term] = ()
    ) -> list[Term]:
        """As `matching.counted`, given what that found."""
        counts = dict(stored)
        entries = [each.stems for each in _holding(self._entries, among)]
        for word, stems in zip(words, map(_stems, words), strict=True):
            counts[word] = min(COMMON, counts.get(word, 0) + sum(stems in it for it in entries))
        return [Term(word, counts[word]) for word in words if counts[word]]

    def by_terms(
        self, terms: Sequence[Term], filters: Filters, limit: int, among: Sequence[Term] = ()
    ) -> list[Match]:
        """The best of the draft's own, by the weight of the terms that each holds."""
        weights = {_stems(term.text): term.weight for term in terms}
        scores = (
            (sum(weight for stems, weight in weights.items() if stems in each.stems), each)
            for each in _holding(self.passing(filters), among)
        )
        best = nlargest(limit, scores, key=lambda pair: (pair[0], -len(pair[1].stems)))
        return [
            Match("claim" if each.kind else "source", each.id, score, None)
            for score, each in best
            if score
        ]

    def merged(self, own: Sequence[Match], stored: Sequence[Match]) -> list[Match]:
        """The two kinds of score cannot be compared, so the lists take turns, the draft's first."""
        ended = self.ended([each.id for each in stored])
        turns = zip_longest(own, (each for each in stored if each.id not in ended))
        return [each for each in chain.from_iterable(turns) if each]

    def ended(self, ids: Sequence[str]) -> set[str]:
        return set(self._reader.held.acting_on(ids)) if self._reader.held else set()

    def passing(self, filters: Filters) -> Iterator[_Entry]:
        wanted = filters.parameters
        for each in self._entries:
            if wanted["source"] in (None, each.source) and (
                wanted["claims"]
                and each.kind in wanted["kinds"]
                and filters.fits_fields(each.fields)
                if each.kind
                else wanted["sources"] and each.id not in wanted["withdrawn"]
            ):
                yield each

    @cached_property
    def _entries(self) -> list[_Entry]:
        """The latest first."""
        if not (held := self._reader.held):
            return []
        changes = list(users_changes(each.change for each in held.changes("what", ["claim"])))
        ended = self.ended([change.id for change in changes])
        claims = [
            _Entry(
                new.id,
                change.by.source.name,
                _stems(passages.claim_text(new.content)),
                new.kind,
                new.content.get("fields", {}),
            )
            for change in reversed(changes)
            if (new := change.statement) and new.id not in ended
        ]
        found = versions_with_text(self._reader, self._texts) if self._texts else {}
        return claims + [
            _Entry(id, each.name, _stems(f"{each.name}\n{each.text}"), None, {})
            for id, each in found.items()
        ]


def texts(reader: Reader, ids: Sequence[str], length: int) -> list[Document]:
    """The rows of `search/texts`, for a draft's versions too."""
    rows = reader.rows("search/texts", of={"ids": list(ids), "length": length}) if ids else []
    if not (reader.held and ids):
        return rows
    for id, source in reader.held.texts(ids).items():
        about = {"id": id, "stored_name": source.name, "digest": source.digest, "uri": source.uri}
        rows.append(about | {"text": (source.text or "")[:length]})
    paths = reader.paths({row["stored_name"] for row in rows})
    return [row | {"name": paths[row["stored_name"]]} for row in rows]


def _holding(entries: Iterable[_Entry], terms: Sequence[Term]) -> Iterator[_Entry]:
    """Those that hold one of the terms or, if there are none, all."""
    sought = [_stems(term.text) for term in terms]
    return (each for each in entries if not sought or any(it in each.stems for it in sought))


def _stems(text: str) -> str:
    """With a space on each side of each, so that a word or a phrase is found as a substring."""
    return f" {' '.join(map(lucene.stem, lucene.terms(text)))} "
