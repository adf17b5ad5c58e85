"""Chooses the passages: those that hold the question's words, and those that they lead to.

Several rankings vote. One is by the words, one by the facts that a passage is cited for, and one by
meaning if that was asked for. Each of the best passages then adds one more: of the passages that
name what it names, and hold the words that it lacks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from quoth.context import words
from quoth.context.seeding import SOURCES, Seeds
from quoth.context.words import Unmatched
from quoth.ledger import Held, Reader, users_changes
from quoth.model import limits
from quoth.model.claim import Claim
from quoth.model.pages import find_quote, page_at
from quoth.search import held, passages
from quoth.search.matching import Match, Term

LEADERS = 2
"""The best passages, from which others are sought."""

RANK_OFFSET = 2
"""A place in a ranking is worth 1 / (RANK_OFFSET + place), counting from 0."""

_SAID = 200


@dataclass(eq=False)
class SourceText:
    """The current version of a source. `name` is its path, which differs if it has moved."""

    id: str
    name: str
    stored_name: str
    digest: str | None
    uri: str | None
    text: str

    @cached_property
    def pieces(self) -> list["Piece"]:
        return [Piece(self, span) for span in passages.spans(self.text)]

    def piece_at(self, offset: int) -> "Piece":
        return next((each for each in self.pieces if offset < each.span[1]), self.pieces[-1])

    def likeliest(self, weights: dict[str, float]) -> list["Piece"]:
        """The few pieces that seem to hold most of some words, by a test that is quick."""

        def rough(piece: Piece) -> float:
            return sum(weight for stem, weight in weights.items() if stem in piece.lowered)

        return sorted(self.pieces, key=rough, reverse=True)[:SOURCES]


@dataclass(eq=False)
class Piece:
    """One of the passages into which a document is cut."""

    document: SourceText
    span: tuple[int, int]

    @cached_property
    def text(self) -> str:
        return self.document.text[slice(*self.span)]

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    @cached_property
    def stems(self) -> list[str]:
        """Those of its text and of its source's name, which is often a title."""
        return words.stems(f"{self.document.name}\n{self.text}")

    @property
    def page(self) -> int | None:
        return page_at(self.document.name, self.document.text, self.span[0])

    def fit(self, unmatched: Unmatched) -> float:
        """BM25 for these words."""
        counts = Counter(self.stems)
        return sum(self._damped(counts[stem]) * each for stem, each in unmatched.weights.items())

    def naming(self, names: Iterable[Term]) -> float:
        """BM25 for the one of these names that it fits best."""
        text = f" {' '.join(self.stems)} "
        counts = {name: text.count(words.phrase(name.text)) for name in names}
        return max((self._damped(count) * name.weight for name, count in counts.items()), default=0)

    def _damped(self, count: int) -> float:
        return count / (count + 1.2 * (0.25 + 0.75 * len(self.text) / (passages.LENGTH / 2)))


class PassageClaim(NamedTuple):
    """A claim that was read from a passage. If it is not active, a person ended it."""

    id: str
    subject: str
    entity: str | None
    is_active: bool


def said_in(reader: Reader, pieces: Sequence[Piece]) -> list[list[PassageClaim]]:
    asked = [
        {"source": each.document.stored_name, "text": "".join(each.lowered.split())}
        for each in pieces
    ]
    rows = reader.rows("context/said_in", passages=asked, most=_SAID) if asked else []
    found = [[PassageClaim(*each) for each in row["claims"]] for row in rows]
    if not reader.held:
        return found
    return [_with_held(reader.held, said, **it) for said, it in zip(found, asked, strict=True)]


def _with_held(
    held: Held, stored: list[PassageClaim], source: str, text: str
) -> list[PassageClaim]:
    """What `context/said_in` would give for one passage, if the held changes were committed."""
    claims = list(stored)
    for change in users_changes(each.change for each in held.claims("source", [source])):
        if (new := change.statement) and new.kind == "fact":
            said, is_quoted = new.content, new.quote_match and new.quote_match[1] != "not_found"
            words = said.get("quote" if is_quoted else "object", said["subject"])
            if "".join(str(words).lower().split()) in text:
                entity = said["object"] if "entity" in said else None
                claims.append(PassageClaim(new.id, said["subject"], entity, True))
    endings = held.acting_on([each.id for each in claims])
    return [
        each._replace(is_active=False) if each.id in endings else each
        for each in claims
        if each.id not in endings or endings[each.id].change.by_name
    ]


def choose(reader: Reader, seeds: Seeds, cited: Sequence[Claim]) -> dict[Piece, float]:
    """The passages, best first, with their scores. `cited` are the best facts' claims, in order."""
    library, question = _Library(reader), seeds.unmatched
    current = seeds.current([claim.provenance.source_id for claim in cited])
    library.read([*(each.id for each in (*seeds.sources, *seeds.near_sources)), *current])
    known = library.documents
    by_words = {piece: piece.fit(question) for piece in library.pieces(seeds.sources, question)}
    by_facts = (library.quoting(each) for each in cited if each.provenance.source_id in known)
    by_meaning = [known[m.id].piece_at(m.start or 0) for m in seeds.near_sources if m.id in known]
    rankings = [_ranked(by_words), list(dict.fromkeys(by_facts)), by_meaning]
    leaders = list(_votes(rankings))[:LEADERS]
    for leader, said in zip(leaders, said_in(reader, leaders), strict=True):
        rankings.append(_following(leader, said, seeds, library))
    return _votes(rankings)


def _following(
    leader: Piece, said: list[PassageClaim], seeds: Seeds, library: "_Library"
) -> list[Piece]:
    """The passages that share an entity with `leader`, ranked by the asked words it lacks."""
    asked, lacking = seeds.unmatched.weights.keys(), seeds.unmatched.lacking(leader.stems)
    ends = (end for each in said if each.is_active for end in (each.subject, each.entity) if end)
    names, found = seeds.sources_naming([e for e in ends if words.stem_set(e) - asked], lacking)
    library.read(each.id for each in found)
    links = {piece: piece.naming(names) for piece in library.pieces(found, lacking, names)}
    links.pop(leader, None)
    return _ranked({piece: link + piece.fit(lacking) for piece, link in links.items() if link})


def _ranked(scores: dict[Piece, float]) -> list[Piece]:
    return sorted(scores, key=lambda each: -scores[each])[:SOURCES]


def _votes(rankings: Iterable[Sequence[Piece]]) -> dict[Piece, float]:
    scores: dict[Piece, float] = defaultdict(float)
    for ranking in rankings:
        for place, piece in enumerate(ranking):
            scores[piece] += 1 / (RANK_OFFSET + place)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


class _Library:
    """The documents that have been read, by id."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.documents: dict[str, SourceText] = {}

    def read(self, ids: Iterable[str]) -> None:
        if new := [id for id in dict.fromkeys(ids) if id not in self.documents]:
            for row in held.texts(self._reader, new, limits.SOURCE_TEXT):
                if row["text"].strip():
                    self.documents[row["id"]] = SourceText(**row)

    def pieces(
        self, found: Iterable[Match], unmatched: Unmatched, names: Iterable[Term] = ()
    ) -> list[Piece]:
        """In each source that was found: its best piece, and any other that holds a word."""
        weights = unmatched.weights | {name.text: name.weight for name in names}
        documents = (self.documents[each.id] for each in found if each.id in self.documents)
        return [
            piece
            for document in documents
            for place, piece in enumerate(document.likeliest(weights))
            if not place or any(stem in piece.lowered for stem in weights)
        ]

    def quoting(self, claim: Claim) -> Piece:
        """The piece that a claim quotes or, failing that, that has most of its words."""
        document = self.documents[claim.provenance.source_id]
        if claim.quote and (span := find_quote(claim.quote, document.text, *(claim.span or ()))):
            return document.piece_at(span[0])
        own = words.stems(f"{claim.subject} {claim.predicate} {claim.object}")
        return document.likeliest(dict.fromkeys(own, 1.0))[0]
