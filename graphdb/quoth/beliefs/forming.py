"""The pure function from claims and decisions to beliefs: name, judge, group and choose."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Any

from quoth.beliefs.evidence import ALWAYS, FOREVER, Evidence, Judgement, comparable, trace_lineage
from quoth.beliefs.judging import reaching
from quoth.beliefs.names import Names
from quoth.beliefs.ranking import STRENGTH, Decided, Merit, Order, Ranking, support
from quoth.beliefs.values import Belief, Rival
from quoth.beliefs.withdrawing import Withdrawal
from quoth.model.statement import PARALLEL, Kind

Keep = Callable[[str, str | None], bool]
"""Says, from a source's name and an extractor, whether their claims count."""

Topic = tuple[str, str, Kind]
"""A canonical subject, a predicate and a kind: the claims that can agree or compete."""


class Forming:
    """Some claims, named and judged. Ended ones only tell what was judged, corrected and restored.

    `withdrawn` gives, by a claim's id, the verdict on its source that keeps it out.
    """

    def __init__(
        self,
        claims: Sequence[Evidence],
        names: Names,
        orders: Sequence[Order],
        withdrawals: Mapping[str, Withdrawal],
    ) -> None:
        trace_lineage(claims)
        self.names, self._orders = names, orders
        self.judgements = reaching(claims, names) if any(c.judgements for c in claims) else {}
        self.withdrawn: dict[str, Judgement] = {}
        self.topics: dict[Topic, list[Evidence]] = defaultdict(list)
        for claim in claims:
            if claim.ended is None:
                subject = names.canonical(claim.subject, claim.source)
                self.topics[subject, claim.predicate, claim.kind].append(claim)
                if (source := withdrawals.get(claim.source)) and (
                    verdict := source.keeping_out(claim, self.judgements.get(claim.id))
                ):
                    self.withdrawn[claim.id] = verdict
        wrong = (id for id, each in self.judgements.items() if each.verdict == "wrong")
        self._out = {*wrong, *self.withdrawn}

    def standing(self, topic: Topic) -> list[Evidence]:
        """A topic's active claims that no verdict keeps out."""
        return [claim for claim in self.topics.get(topic, ()) if claim.id not in self._out]

    def winners(self, topic: Topic, claims: Sequence[Evidence]) -> list[Evidence]:
        """Those of a topic's standing claims that win for some time, if they are the only ones."""
        # No rival is valid at the end of time, so none is listed.
        wins = self._wins(claims, self.topics.get(topic, ()), FOREVER)
        return [claim for win in wins for claim in win.saying.claims]

    def beliefs(
        self,
        topic: Topic,
        without: Container[str] = (),
        valid_at: datetime | None = None,
        keep: Keep | None = None,
    ) -> Iterator[Belief]:
        """A topic's beliefs in the order of time, `without` the claims that have some ids."""
        active = self.topics[topic]
        if len(active) == 1 and not (keep or active[0].id in self._out or active[0].id in without):
            # Most claims have no other beside them, and there is nothing to choose.
            return iter(self._lone(topic, active[0], valid_at))
        if keep:
            active = [claim for claim in active if keep(claim.source, claim.extractor)]
        claims = [each for each in active if each.id not in self._out and each.id not in without]
        single = any(claim.single for claim in active)
        return (
            _belief(topic, win, single)
            for win in self._wins(claims, active, valid_at)
            if valid_at is None or win.start <= valid_at < win.end
        )

    def _lone(self, topic: Topic, claim: Evidence, valid_at: datetime | None) -> list[Belief]:
        start, end = claim.valid_from or ALWAYS, claim.valid_to or FOREVER
        if valid_at is not None and not start <= valid_at < end:
            return []
        object = self.names.canonical(claim.object, claim.source) if claim.entity else claim.object
        belief = Belief(
            subject=topic[0],
            predicate=topic[1],
            object=object,
            entity=claim.entity,
            kind=topic[2],
            fields=claim.fields,
            valid_from=_bound(start),
            valid_to=_bound(end),
            claims=(claim.id,),
            support=1,
            single=claim.single,
            schema_version=claim.schema_version,
        )
        return [belief]

    def _wins(
        self, claims: Sequence[Evidence], active: Sequence[Evidence], valid_at: datetime | None
    ) -> "list[_Win]":
        if not claims:
            return []
        ranking = Ranking(active, self.judgements, self._orders)
        sayings = _grouped(claims, self.names, ranking)
        if len(sayings) > 1 and any(claim.single for claim in active):
            latest = any(claim.cardinality == "latest" for claim in active)
            wins = _chosen(sayings, _Contest(ranking, latest), valid_at)
        else:
            wins = [_Win(saying, saying.start, saying.end) for saying in sayings]
        return sorted(wins, key=lambda win: (win.start, win.saying.first)) if wins[1:] else wins


@dataclass(slots=True, eq=False)
class _Saying:
    """Claims that say the same, best first. `first` is the place of the oldest."""

    object: Any
    value: Hashable
    start: datetime
    end: datetime
    claims: list[Evidence]
    first: int
    as_rival: Rival | None = None


@dataclass(slots=True)
class _Win:
    """A stretch of time in which a saying wins."""

    saying: _Saying
    start: datetime
    end: datetime
    rivals: list[_Saying] = field(default_factory=list)
    decided: Decided | None = None
    bounded_by: tuple[str, ...] = ()


def _grouped(claims: Iterable[Evidence], names: Names, ranking: Ranking) -> list[_Saying]:
    sayings: dict[Hashable, _Saying] = {}
    for claim in claims:
        object = names.canonical(claim.object, claim.source) if claim.entity else claim.object
        value, start, end = comparable(object), claim.valid_from, claim.valid_to
        key = value, start, end, comparable(claim.fields.get(PARALLEL))
        if saying := sayings.get(key):
            saying.claims.append(claim)
            saying.first = min(saying.first, claim.place)
        else:
            saying = _Saying(object, value, start or ALWAYS, end or FOREVER, [claim], claim.place)
            sayings[key] = saying
    for saying in sayings.values():
        if len(saying.claims) > 1:
            saying.claims.sort(key=ranking.of_claim, reverse=True)
            if not isinstance(saying.object, str):
                # 1 and 1.0 are one saying, which is written as its best claim writes it.
                saying.object = saying.claims[0].object
    return list(sayings.values())


class _Contest:
    """The sayings that are valid at one time, by object. `order` has the best object last."""

    def __init__(self, ranking: Ranking, latest: bool) -> None:
        self._ranking, self._latest = ranking, latest
        self.sayings: dict[Hashable, dict[_Saying, None]] = defaultdict(dict)
        self.merits: dict[Hashable, Merit] = {}
        self.order: list[Hashable] = []

    def move_on(self, ending: Sequence[_Saying], starting: Sequence[_Saying]) -> None:
        """Rank again only the objects that lose or gain a saying."""
        for saying in ending:
            del self.sayings[saying.value][saying]
        for saying in starting:
            self.sayings[saying.value][saying] = None
        merit = self.merits.__getitem__
        for value in {saying.value for saying in (*ending, *starting)}:
            if value in self.merits:
                del self.order[bisect_left(self.order, merit(value), key=merit)]
                del self.merits[value]
            if claims := [claim for saying in self.sayings[value] for claim in saying.claims]:
                self.merits[value] = self._ranking.of_object(claims, self._latest)
                insort(self.order, value, key=merit)

    def decided(self) -> Decided | None:
        """What puts the best object ahead of the second."""
        if len(self.order) < 2:
            return None
        return self.merits[self.order[-1]].beats(self.merits[self.order[-2]])

    def losers(self, among: Sequence[_Saying] | None = None) -> list[_Saying]:
        """The sayings of the other objects, the strongest first."""
        if among is None:
            return [saying for value in self.order[-2::-1] for saying in self.sayings[value]]
        others = (saying for saying in among if saying.value != self.order[-1])
        return sorted(others, key=lambda saying: self.merits[saying.value], reverse=True)


def _chosen(sayings: list[_Saying], contest: _Contest, valid_at: datetime | None) -> list[_Win]:
    """The winners of each stretch of time. With `valid_at`, only that time's rivals are named."""
    wins: list[_Win] = []
    running: dict[_Saying, _Win] = {}
    for start, end, ending, starting in _stretches(sayings):
        contest.move_on(ending, starting)
        best = contest.sayings[contest.order[-1]] if contest.order else {}
        running = {won: running.get(won) or _Win(won, start, start) for won in best}
        decided = contest.decided() if valid_at is None or start <= valid_at < end else None
        newcomers = contest.losers(starting) if decided else []
        for each in running.values():
            if each.start == start:
                wins.append(each)
            each.end = end
            if decided:
                # A winner from an earlier stretch has its other rivals listed already.
                each.rivals += newcomers if each.decided else contest.losers()
                # Of the rules that decided its stretches of time, report the weakest.
                if each.decided is None or STRENGTH[decided.by] < STRENGTH[each.decided.by]:
                    each.decided = decided
    _note_bounds(wins, sayings)
    return wins


def _note_bounds(wins: list[_Win], sayings: list[_Saying]) -> None:
    """Where a win is shorter than its claims say, note the sayings that start or end at the cut."""
    meeting = defaultdict(list)
    for saying in sayings:
        meeting[saying.start].append(saying)
        meeting[saying.end].append(saying)
    for win in wins:
        stated = (win.saying.start, win.saying.claims[0].valid_to or FOREVER)
        cuts = (moment for moment in (win.start, win.end) if moment not in stated)
        others = dict.fromkeys(each for cut in cuts for each in meeting[cut])
        others.pop(win.saying, None)
        win.bounded_by = tuple(claim.id for each in others for claim in each.claims)


def _stretches(
    sayings: list[_Saying],
) -> Iterator[tuple[datetime, datetime, list[_Saying], list[_Saying]]]:
    """Cut time wherever a saying starts or ends. Gives each piece, and those sayings."""
    starts = sorted({saying.start for saying in sayings})
    starting, ending = defaultdict(list), defaultdict(list)
    for saying in sorted(sayings, key=lambda saying: saying.first):
        is_open = saying.start != ALWAYS and saying.claims[0].valid_to is None
        if is_open and (following := bisect_right(starts, saying.start)) < len(starts):
            saying.end = starts[following]
        starting[saying.start].append(saying)
        ending[saying.end].append(saying)
    for start, end in pairwise(sorted({*starting, *ending})):
        yield start, end, ending[start], starting[start]


def _belief(topic: Topic, win: _Win, single: bool) -> Belief:
    claims, decided = win.saying.claims, win.decided
    best = claims[0]
    return Belief(
        subject=topic[0],
        predicate=topic[1],
        object=win.saying.object,
        entity=any(claim.entity for claim in claims),
        kind=topic[2],
        fields=best.fields,
        valid_from=_bound(win.start),
        valid_to=_bound(win.end),
        claims=tuple([claim.id for claim in claims]),
        support=support(claims),
        disputed=decided is not None and decided.decision is None,
        rivals=tuple(map(_rival, win.rivals)),
        decided_by=decided.by if decided else None,
        decision=decided.decision if decided else None,
        single=single,
        schema_version=best.schema_version,
        bounded_by=win.bounded_by,
    )


def _rival(saying: _Saying) -> Rival:
    saying.as_rival = saying.as_rival or Rival(
        object=saying.object,
        claims=tuple(claim.id for claim in saying.claims),
        support=support(saying.claims),
        valid_from=_bound(saying.start),
        valid_to=_bound(saying.end),
    )
    return saying.as_rival


def _bound(moment: datetime) -> datetime | None:
    return None if moment in (ALWAYS, FOREVER) else moment
