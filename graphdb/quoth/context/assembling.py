"""One context, from the question to the retrieval that is recorded."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from quoth.beliefs import Belief
from quoth.beliefs.evidence import comparable
from quoth.beliefs.surroundings import Surroundings
from quoth.context import reading, wording
from quoth.context.correcting import corrections
from quoth.context.fitting import Offer, fit
from quoth.context.reading import Piece
from quoth.context.seeding import Seeds
from quoth.context.values import Citation, CitedPassage, Context, Fact
from quoth.context.walking import Trail, walk
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Repository, Snapshot, reader_of, writer_of
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.search import searching
from quoth.usage import learning, notes
from quoth.usage.values import Standing

Mode = Literal["text", "hybrid"]

SMALLEST_BUDGET, LARGEST_BUDGET = 20, 100_000

CITATIONS = 2
"""A fact cites at most this many of its claims."""

_OF_A_BELIEF = ("subject", "predicate", "object", "fields", "valid_from", "valid_to", "disputed")
_LEAST_TOKENS_A_FACT = 20
_LEAD_FACTS = 20
"""The best facts, whose passages are considered."""


@forwarded
def context(
    within: Repository | Snapshot,
    question: str,
    budget: int = 2000,
    *,
    mode: Mode = "text",
    as_of: int | datetime | None = None,
    work: str | None = None,
    record: bool | None = None,
) -> Context:
    """The believed facts and the passages that bear on a question, cited, and as text for a prompt.

    It calls no language model. The text never exceeds `budget` tokens, counting three bytes as one.
    The mode "hybrid" also finds by meaning, and needs `quoth[hybrid]`.

    Given a `Snapshot`, it writes nothing. Given a `Repository`, it reads at `as_of` or now, and
    records a retrieval for `work`, as `quoth.search.search` does, unless `record` is false.
    """
    repo, snapshot = searching.pinned(within, as_of, record)
    return assemble(snapshot, repo, question, budget, mode=mode, work=work, record=record)


def assemble(
    snapshot: Snapshot,
    repo: Repository | None,
    question: str,
    budget: int,
    *,
    mode: Mode,
    work: str | None,
    record: bool | None,
) -> Context:
    """The context of a snapshot, which keeps its moment. Retrieval and vectors go to `repo`."""
    _check(question, budget, mode, work)
    reader, surroundings = reader_of(snapshot), Surroundings(snapshot)
    seeds = Seeds(snapshot, surroundings, question)
    if mode == "hybrid":
        seeds.add_meaning(writer_of(repo) if repo else None)

    facts = _facts(walk(seeds, surroundings), seeds, reader)[: budget // _LEAST_TOKENS_A_FACT]
    claims = _cited(reader, facts)
    facts = [each for each in facts if claims.keys() >= set(each.cited)]
    corrected = _corrections_among(reader, claims.values())
    cited = [claims[id] for each in facts[:_LEAD_FACTS] for id in each.cited]

    scores = reading.choose(reader, seeds, cited)
    used = _standings(reader, seeds, {each.document.id for each in scores})
    pieces = sorted(scores, key=lambda p: -scores[p] * learning.weight(used.get(p.document.id)))
    notes_on = corrections(snapshot, surroundings, pieces)

    found = fit(
        [each.offer(claims, corrected) for each in facts],
        [_passage(each, used.get(each.document.id), notes_on[each]) for each in pieces],
        wording.heading(snapshot.commit, snapshot.moment),
        snapshot.commit,
        budget,
    )
    searching.note_retrieval(repo, snapshot, question, _topics(found, pieces), work, record)
    return found.model_copy(update={"warnings": seeds.warnings})


@dataclass
class _RankedFact:
    """A belief, with the worth of the best path that holds it, and its outcomes' `weight`."""

    belief: Belief
    worth: float
    weight: float = 1
    one_of_many: bool = False
    misleading: bool = False

    @property
    def cited(self) -> Sequence[str]:
        return self.belief.claims[:CITATIONS]

    def offer(self, claims: dict[str, Claim], corrected: Collection[str]) -> Offer:
        shown = {name: getattr(self.belief, name) for name in _OF_A_BELIEF}
        fact = Fact(**shown, misleading=self.misleading, citations=())
        citations = [_citation(claims[id], id in corrected) for id in self.cited]
        return Offer(fact, citations, self.one_of_many)


def _facts(trails: Iterable[Trail], seeds: Seeds, reader: Reader) -> list[_RankedFact]:
    """Each saying once, best first, with past outcomes weighed in. A chain keeps its order."""
    found: dict[Hashable, _RankedFact] = {}
    for trail in trails:
        # A chain reads best from the entity that the question names.
        for belief in trail.beliefs[:: -1 if trail.at in seeds.entities else 1]:
            saying = (belief.subject, belief.predicate, comparable(belief.object))
            fact = found.setdefault(saying, _RankedFact(belief, trail.worth))
            fact.one_of_many |= trail.one_of_many and belief is trail.beliefs[-1]
    used = _standings(reader, seeds, {id for each in found.values() for id in each.cited})
    for fact in found.values():
        standing = next((used[id] for id in fact.cited if id in used), None)
        fact.weight, fact.misleading = learning.weight(standing), _misleads(standing)
    # A fact that has helped with other questions must not pass one that fits this one better.
    return sorted(found.values(), key=lambda it: (-it.worth * min(it.weight, 1), -it.weight))


def _cited(reader: Reader, facts: Iterable[_RankedFact]) -> dict[str, Claim]:
    """The claims that the facts cite, but for any that has been erased meanwhile."""
    claims = reader.fetch(id for fact in facts for id in fact.cited)
    return {claim.id: claim for claim in claims if not claim.erased}


def _standings(reader: Reader, seeds: Seeds, ids: Collection[str]) -> dict[str, Standing]:
    found = learning.standings_for_search(reader, sorted(ids)) if ids and seeds.has_uses else {}
    return {id: own for id, (_, own) in found.items() if own}


def _misleads(standing: Standing | None) -> bool:
    return standing is not None and standing.verdict == "misleading"


def _corrections_among(reader: Reader, claims: Iterable[Claim]) -> set[str]:
    """The claims that a person wrote in place of another, and that still cite its source."""
    cites = {claim.id: claim.provenance.source_id for claim in claims if claim.supersedes}
    found = set(reader.rows("context/corrections", ids=list(cites))[0]["ids"] if cites else ())
    for _, change in reader.held.claims("id", cites) if reader.held else ():
        ended = reader.fetch(change.ends) if change.by_name and not change.restores else ()
        if any(old.provenance.source_id == cites[change.id] for old in ended):
            found.add(change.id)
    return found


def _citation(claim: Claim, corrected: bool) -> Citation:
    return Citation(
        number=0,
        source=claim.provenance.source,
        source_id=claim.provenance.source_id,
        page=claim.page,
        quote=None if claim.quote_match == "not_found" else claim.quote,
        claim=claim.id,
        corrected=corrected,
    )


def _passage(piece: Piece, standing: Standing | None, corrections: tuple[str, ...]) -> Offer:
    name, id = piece.document.name, piece.document.id
    excerpt = CitedPassage(
        source=name,
        text=piece.text,
        span=piece.span,
        citation=0,
        misleading=_misleads(standing),
        corrections=corrections,
    )
    cited = Citation(number=0, source=name, source_id=id, page=piece.page, quote=piece.text)
    return Offer(excerpt, [cited])


def _topics(found: Context, pieces: Iterable[Piece]) -> list[notes.Topic]:
    sources = {
        each.document.id: Source(name=each.document.stored_name, digest=each.document.digest or "")
        for each in pieces
    }
    ids = dict.fromkeys(each.claim or each.source_id for each in found.citations)
    return [notes.Topic(id, sources.get(id)) for id in ids][: searching.HITS]


def _check(question: str, budget: int, mode: str, work: str | None) -> None:
    expect(question, str, "a question in plain words")
    expect(budget, int, "a number of tokens")
    if mode not in get_args(Mode):
        raise InvalidInput('The mode of a context is "text" or "hybrid".')
    searching.check(question, 1, mode)
    if budget < SMALLEST_BUDGET:
        raise InvalidInput(f"The budget must be at least {SMALLEST_BUDGET} tokens.")
    limits.check("A budget", budget, LARGEST_BUDGET, "tokens")
    notes.Usage(work=work)
