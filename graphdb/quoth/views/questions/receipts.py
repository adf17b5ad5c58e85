"""Gives an answer's claims their sources and quotes, and adds the aliases that they need."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.names import Names
from quoth.ledger import Reader
from quoth.model import limits
from quoth.model.claim import Claim
from quoth.views.language.tree import Question
from quoth.views.questions.answers import Answer
from quoth.views.questions.rankings import decided_rows

_AT_ONCE = 20_000


def with_receipts(question: Question, answer: Answer, reader: Reader) -> Answer:
    """The answer, with `receipts` for its claims and rivals. They are read together."""
    if not (receipts := _read(reader, chain(*answer.claims, *answer.rivals))):
        return answer
    gatherer = Gatherer(reader)
    needed = aliases_needed(gatherer, list(receipts.values()))
    decided = decided_rows(question, replace(answer, receipts=receipts), gatherer)
    claims = [
        list(dict.fromkeys(chain(ids, *(needed.get(id, ()) for id in ids))))
        for ids in answer.claims
    ]
    return replace(
        answer,
        claims=[ids[: limits.RECEIPTS] for ids in claims],
        complete=[
            complete and len(claims[index]) <= limits.RECEIPTS and index not in decided
            for index, complete in enumerate(answer.complete)
        ],
        receipts=receipts | _read(reader, chain(*needed.values())),
    )


def _read(reader: Reader, ids: Iterable[str]) -> dict[str, Claim]:
    return {claim.id: claim for claim in reader.fetch(dict.fromkeys(ids), _AT_ONCE)}


def aliases_needed(gatherer: Gatherer, claims: list[Claim]) -> dict[str, list[str]]:
    """The ids of the aliases that give each claim's entities their canonical names."""
    if not gatherer.has_aliases:
        return {}

    def spellings(claim: Claim) -> list[str]:
        return [claim.subject, claim.object] if gatherer.links_entities(claim) else [claim.subject]

    names = gatherer.meanings(name for claim in claims for name in spellings(claim))
    return {
        claim.id: ids
        for claim in claims
        if (ids := [id for name in spellings(claim) for id in _followed(names, name, claim)])
    }


def _followed(names: Names, name: str, claim: Claim) -> Iterator[str]:
    """The aliases that `Names.canonical` follows from a name in a claim."""
    source, passed = claim.provenance.stored_name, set()
    link = names.link(name, source, names.commit) or names.link(name, None, names.commit)
    while link and link not in passed:
        passed.add(link)
        yield link.id
        link = names.link(link.canonical, None, names.commit)
