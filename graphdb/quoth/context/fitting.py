"""Fills a budget with facts and passages, and numbers their citations. No I/O."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.context import wording
from quoth.context.values import Citation, CitedPassage, Context, Fact

FACTS_FIRST = 1 / 3
"""The share of the budget that facts get before passages. They also get what passages leave."""


class Offer(NamedTuple):
    """A fact or a passage that may be given, with its citations. None of them is numbered yet."""

    item: Fact | CitedPassage
    citations: Sequence[Citation]
    one_of_many: bool = False

    def numbered(self, first: int) -> "Offer":
        numbers = tuple(range(first, first + len(self.citations)))
        own = {"citations": numbers} if isinstance(self.item, Fact) else {"citation": first}
        cited = zip(self.citations, numbers, strict=True)
        return self._replace(
            item=self.item.model_copy(update=own),
            citations=[each.model_copy(update={"number": number}) for each, number in cited],
        )

    def line(self) -> str:
        if isinstance(self.item, Fact):
            return wording.fact(self.item, one_of_many=self.one_of_many)
        return wording.passage(self.item)


def fit(
    facts: Sequence[Offer], passages: Sequence[Offer], heading: str, commit: int, budget: int
) -> Context:
    """The best that fit. One that is too long is passed over for shorter ones."""
    frame = [heading, wording.FACTS, wording.PASSAGES, wording.CITATIONS]
    room = budget * wording.BYTES_A_TOKEN - sum(map(wording.size, frame))
    offers, taken = [*facts, *passages], set[int]()
    # The numbers are not known yet, so measure each offer with the highest possible ones.
    widest = sum(len(each.citations) for each in offers)
    sizes = [_size(each.numbered(widest)) for each in offers]
    of_facts, of_passages = range(len(facts)), range(len(facts), len(offers))
    for places, share in (
        (of_facts, FACTS_FIRST if passages else 1),
        (of_passages, 1),
        (of_facts, 1),
    ):
        allowed = room * share
        for place in places:
            if place not in taken and sizes[place] <= allowed:
                taken.add(place)
                allowed, room = allowed - sizes[place], room - sizes[place]

    chosen, citations = list[Offer](), list[Citation]()
    for place in sorted(taken):
        chosen.append(offers[place].numbered(len(citations) + 1))
        citations += chosen[-1].citations
    sections = {
        wording.FACTS: [each.line() for each in chosen if isinstance(each.item, Fact)],
        wording.PASSAGES: [each.line() for each in chosen if isinstance(each.item, CitedPassage)],
        wording.CITATIONS: [wording.citation(each) for each in citations],
    }
    lines = [line for title, some in sections.items() if some for line in (title, *some)]
    if lines:
        text = "\n".join([heading, *lines])
    else:
        text = wording.TOO_SMALL if offers else wording.nothing(commit)
    return Context(
        text=text,
        tokens=wording.tokens(text),
        commit=commit,
        facts=tuple(each.item for each in chosen if isinstance(each.item, Fact)),
        passages=tuple(each.item for each in chosen if isinstance(each.item, CitedPassage)),
        citations=tuple(citations),
    )


def _size(offer: Offer) -> int:
    return sum(map(wording.size, [offer.line(), *map(wording.citation, offer.citations)]))
