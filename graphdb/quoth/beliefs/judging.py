"""Which verdict reaches each claim."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from quoth.beliefs.evidence import Evidence, Judgement, comparable
from quoth.beliefs.names import Names
from quoth.beliefs.respelling import in_one_spelling
from quoth.format.record import commit_of, place
from quoth.model.times import overlap


def reaching(claims: Iterable[Evidence], names: Names) -> dict[str, Judgement]:
    """The verdict that holds for each claim that has one, by the claim's id.

    `claims` must include the ended claims that have verdicts and, where a predicate holds one
    value, the ended claims beside them.
    """
    topics: dict[tuple[str, str, str], list[Evidence]] = defaultdict(list)
    for claim in claims:
        topics[names.family(claim.subject)[0], claim.predicate, claim.kind].append(claim)
    found: dict[str, Judgement] = {}
    for topic in topics.values():
        found.update(_within(topic, names))
        if any(claim.restores or claim.former_predicates for claim in topic):
            carried = _within(in_one_spelling(topic, topics, names), names)
            for id in carried.keys() & {claim.id for claim in topic}:
                found[id] = max(carried[id], found.get(id, carried[id]))
    return found


def _within(topic: list[Evidence], names: Names) -> dict[str, Judgement]:
    found: dict[str, Judgement] = {}
    if any(claim.judgements for claim in topic):
        for alike in _by_object(topic, names):
            found.update(_settle(alike, topic, names))
    return found


def _by_object(claims: list[Evidence], names: Names) -> Iterable[list[Evidence]]:
    """The claims by object, counting aliases. A verdict reaches only within one group."""
    groups: dict[Hashable, list[Evidence]] = defaultdict(list)
    for claim in claims:
        text = isinstance(claim.object, str)
        groups[names.family(claim.object)[0] if text else comparable(claim.object)].append(claim)
    return groups.values()


def _settle(alike: list[Evidence], topic: list[Evidence], names: Names) -> dict[str, Judgement]:
    given = [
        _Reach(judgement, claim, topic, names) for claim in alike for judgement in claim.judgements
    ]
    standing: list[_Reach] = []
    for new in sorted(given, key=lambda reach: reach.judgement.place):
        # A change of mind about the claim that was judged lifts all that the old verdict covered.
        standing = [
            old
            for old in standing
            if old.judgement.verdict == new.judgement.verdict or not new.covers(old.judged)
        ]
        standing.append(new)
    return {claim.id: each.judgement for each in standing for claim in alike if each.covers(claim)}


@dataclass
class _Reach:
    """A verdict on the claim `judged`. `topic` holds the claims of its subject and predicate."""

    judgement: Judgement
    judged: Evidence
    topic: list[Evidence]
    names: Names

    def covers(self, claim: Evidence) -> bool:
        judged = self.judged
        return (
            (self.judgement.any_source or claim.source == judged.source)
            and (claim.valid_from, claim.valid_to) == (judged.valid_from, judged.valid_to)
            and (not judged.inputs or claim.inputs == judged.inputs)
            and self._same_subject(claim)
            and self._object(claim) == self._object(judged)
            and not ((judged.single or claim.single) and claim.stated >= self._lapses_at)
        )

    @cached_property
    def _commit(self) -> int:
        return commit_of(self.judgement.place)

    def _same_subject(self, claim: Evidence) -> bool:
        mine, theirs = (
            self.names.canonical(each.subject, each.source, self._commit)
            for each in (self.judged, claim)
        )
        return mine == theirs

    def _object(self, claim: Evidence) -> Hashable:
        """The object as it was understood when the verdict was given."""
        # A schema may hold as a value the very name that another holds as an entity.
        if isinstance(claim.object, str) and (claim.entity or self.judged.entity):
            return self.names.canonical(claim.object, claim.source, self._commit)
        return comparable(claim.object)

    @cached_property
    def _lapses_at(self) -> float:
        """The place from which the judged value is no longer covered, if it is said anew.

        That is where its source first gives another value. A value that the source was giving
        already, such as one that a second extractor reads again, is no change. Nor is a person's
        correction, for as long as it stands.
        """
        judged, value = self.judged, self._object(self.judged)
        own = [
            claim
            for claim in self.topic
            if claim.source == judged.source
            and self._same_subject(claim)
            and overlap(claim, judged)
        ]
        saying_it = {claim.id for claim in own if self._object(claim) == value}
        given_already = {self._object(claim) for claim in own if self._stood(claim)}
        places: list[float] = [float("inf")]
        for claim in own:
            if claim.id in saying_it:
                continue
            if claim.correction and commit_of(claim.stated) >= self._commit:
                if claim.ended is not None and not self._carried_on(claim, own):
                    places.append(place(claim.ended))
            elif commit_of(claim.stated) > self._commit and (
                self._object(claim) not in given_already or saying_it.intersection(claim.supersedes)
            ):
                places.append(claim.stated)
        return min(places)

    def _stood(self, claim: Evidence) -> bool:
        """Whether, when the verdict was given, its source had said it and not taken it back."""
        return commit_of(claim.place) <= self._commit and (
            claim.ended is None or claim.ended > self._commit or claim.ended_by_name
        )

    @staticmethod
    def _carried_on(claim: Evidence, claims: list[Evidence]) -> bool:
        """Whether a correction ended only because a version with the same saying replaced it."""
        return any(
            claim.id in other.supersedes and other.correction == claim.correction
            for other in claims
        )
