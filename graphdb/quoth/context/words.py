"""The words of a question, and how much of it a fact or a passage accounts for. No I/O."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import fsum

from quoth.search import lucene
from quoth.search.matching import COMMON, Term

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")

_ASKING = frozenset(
    {
        *("who", "whom", "whose", "what", "which", "where", "when", "why", "how"),
        *("do", "does", "did", "has", "have", "had", "were", "been", "can", "could", "would"),
        *("i", "me", "my", "we", "our", "you", "he", "his", "she", "her", "its", "from", "about"),
    }
)
"""Words that ask or point. Statements seldom hold them, so they would pass for rare ones."""


def telling(question: str) -> list[str]:
    """The words and quoted phrases that say what a question is about."""
    words = lucene.sought(question, lucene.TERMS // 2)
    return [word for word in words if not _ASKING.issuperset(lucene.terms(word))] or words


def stems(text: str) -> list[str]:
    return [lucene.stem(term) for term in lucene.terms(text)]


@lru_cache(maxsize=1_000)
def phrase(text: str) -> str:
    """A text's stems in order, with a space on each side of each."""
    return f" {' '.join(stems(text))} "


@lru_cache(maxsize=20_000)
def stem_set(text: str) -> frozenset[str]:
    """The stems of a name or a predicate, which may be written in camel case."""
    return frozenset(stems(text)) | frozenset(stems(_CAMEL.sub(" ", text)))


@dataclass(frozen=True)
class Unmatched:
    """The stems of a question in order, each with its weight, which is 0 once it is matched.

    A stem that the question repeats can be matched as often: "the manager of Ada's manager".
    The graph holds none of the `unknown` stems.
    """

    weighted: tuple[tuple[str, float], ...]
    unknown: frozenset[str] = frozenset()

    @classmethod
    def of(cls, question: str, words: Iterable[str], terms: Sequence[Term]) -> "Unmatched":
        """A word that the graph lacks may still match by its stem, and counts as a common one."""
        weights = {stem: Term("", COMMON).weight for word in words for stem in stems(word)}
        unknown = weights.keys() - {stem for term in terms for stem in stems(term.text)}
        for term in terms:
            if len(own := stems(term.text)) == 1:
                weights[own[0]] = term.weight
        weighted = ((stem, weights[stem]) for stem in stems(question) if stem in weights)
        return cls(tuple(weighted), frozenset(unknown))

    @cached_property
    def weights(self) -> dict[str, float]:
        """The weight of each stem that can still be matched."""
        return {stem: weight for stem, weight in sorted(self.weighted) if weight}

    def gain(self, predicate: str = "", name: str = "") -> float:
        """The weight that a predicate and a name match. A name counts by its share that does."""
        weights, verb, noun = self.weights, stem_set(predicate), stem_set(name)
        if weights.keys().isdisjoint(verb) and weights.keys().isdisjoint(noun):
            return 0.0
        named = [weights[stem] for stem in weights.keys() & noun - verb]
        gain = fsum(weights[stem] for stem in weights.keys() & verb)
        return gain + fsum(named) * len(named) / len(noun) if named else gain

    def without(self, *texts: str) -> "Unmatched":
        """What is left once the stems of some texts have each been matched once.

        A question describes a chain outward from a name. So the stem nearest to what is matched
        already is taken, and those that it leaps over count for half from then on.
        """
        matched = self.weights.keys() & frozenset().union(*map(stem_set, texts))
        return self._after([self._nearest({stem}) for stem in matched]) if matched else self

    @cached_property
    def guess(self) -> tuple[float, "Unmatched"]:
        """The gain, and what is left, if a link is taken to be what the next unknown word means.

        The question says "boss" and the graph says `reports-to`. A guess earns half the weight.
        """
        if not (unknown := self.unknown & self.weights.keys()):
            return 0.0, self
        place, beside = self._nearest(unknown)
        return self.weighted[place][1] / 2, self._after([(place, beside)])

    def _nearest(self, among: Collection[str]) -> tuple[int, int]:
        """The place of one of these stems, and that of the matched one beside which it lies."""
        spent = [place for place, (_, weight) in enumerate(self.weighted) if not weight]
        places = (at for at, (stem, weight) in enumerate(self.weighted) if weight and stem in among)
        pairs = ((place, beside) for place in places for beside in spent or [place])
        return min(pairs, key=lambda pair: abs(pair[0] - pair[1]))

    def _after(self, pairs: list[tuple[int, int]]) -> "Unmatched":
        factors = {at: 0.5 for pair in pairs for at in range(min(pair), max(pair))}
        factors |= {place: 0.0 for place, _ in pairs}
        left = ((stem, each * factors.get(at, 1)) for at, (stem, each) in enumerate(self.weighted))
        return Unmatched(tuple(left), self.unknown)

    def lacking(self, stems: Iterable[str]) -> "Unmatched":
        """What a text with these stems does not hold at all."""
        held = set(stems)
        return Unmatched(tuple(each for each in self.weighted if each[0] not in held))
