"""What puts one claim, or one object, ahead of another."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple, get_args

from quoth.beliefs.evidence import Evidence, Judgement
from quoth.beliefs.values import DecidedBy, PreferBy

STRENGTH: dict[DecidedBy, int] = {by: -rank for rank, by in enumerate(get_args(DecidedBy))}


class Order(NamedTuple):
    """A preference: sources or extractors, most trusted first."""

    id: str
    by: PreferBy
    names: Sequence[str]
    predicate: str | None


class Decided(NamedTuple):
    """What decided and, if a person or a preference did, the id of that claim."""

    by: DecidedBy
    decision: str | None = None


class Merit(NamedTuple):
    """The greater wins. The fields are compared in the order in which the rules apply.

    `person` is the place of the latest `right` verdict or correction, and which it is. `preferred`
    has a rank and a preference's id for each preference that applies.
    """

    person: tuple[int, Decided] | tuple[()]
    preferred: tuple[tuple[float, str], ...]
    support: int
    confidence: float
    recency: tuple[int, int]

    def beats(self, other: "Merit") -> Decided:
        """The first rule on which this is ahead of a lesser merit."""
        if self.person and self.person != other.person:
            return self.person[1]
        for mine, theirs in zip(self.preferred, other.preferred, strict=True):
            if mine != theirs:
                return Decided("preference", mine[1])
        if self.support != other.support:
            return Decided("support")
        return Decided("confidence" if self.confidence != other.confidence else "recency")


def support(claims: Sequence[Evidence]) -> int:
    return len({(claim.source, claim.extractor) for claim in claims})


class Ranking:
    """Ranks the claims of one topic, given the verdict that reaches each and the preferences."""

    def __init__(
        self,
        claims: Sequence[Evidence],
        judgements: Mapping[str, Judgement],
        orders: Sequence[Order],
    ) -> None:
        self._judgements = judgements
        self._merits: dict[Evidence, Merit] = {}
        self._orders: list[Order] = []
        if orders:
            # A predicate's own preference comes first, then one under a former name, and then the
            # general one. Sources come before extractors.
            former = sorted({name for claim in claims for name in claim.former_predicates})
            names = [claims[0].predicate, *former, None]
            self._orders = sorted(
                (order for order in orders if order.predicate in names),
                key=lambda order: (names.index(order.predicate), order.by != "source"),
            )

    def of_claim(self, claim: Evidence) -> Merit:
        if (merit := self._merits.get(claim)) is None:
            confidence = claim.fields.get("confidence")
            numeric = isinstance(confidence, int | float) and not isinstance(confidence, bool)
            merit = self._merits[claim] = Merit(
                self._person(claim),
                tuple((_rank(order, claim), order.id) for order in self._orders),
                0,
                confidence if numeric and confidence is not None else -inf,
                (claim.recency, claim.place),
            )
        return merit

    def of_object(self, claims: Sequence[Evidence], latest: bool) -> Merit:
        """An object has, on each rule, the merit of whichever of its claims does best there."""
        best = map(max, zip(*map(self.of_claim, claims), strict=True))
        person, preferred, _, confidence, recency = best
        if latest:
            return Merit((), (), 0, -inf, recency)
        return Merit(person, preferred, support(claims), confidence, recency)

    def _person(self, claim: Evidence) -> tuple[int, Decided] | tuple[()]:
        said = []
        if (judgement := self._judgements.get(claim.id)) and judgement.verdict == "right":
            said.append((judgement.place, Decided("verdict", judgement.id)))
        if claim.correction:
            said.append((claim.correction.place, Decided("correction", claim.correction.id)))
        return max(said) if said else ()


def _rank(order: Order, claim: Evidence) -> float:
    name = claim.source if order.by == "source" else claim.extractor
    return -order.names.index(name) if name in order.names else -inf
