"""Finds what happened between two snapshots that made a belief come or go."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from quoth.beliefs import Belief
from quoth.beliefs.comparing import Difference
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.verdicts import verdicts
from quoth.ledger import Snapshot
from quoth.model.claim import Claim
from quoth.model.provenance import Receipt
from quoth.review import reviews
from quoth.views.questions.answers import Cause, Event
from quoth.views.questions.receipts import aliases_needed


class Events:
    """`valid_at` has the two snapshots' valid times. Versions of a claim with an equal `key` say
    the same, so a new quote is never taken for the cause."""

    def __init__(
        self,
        before: Gatherer,
        after: Gatherer,
        valid_at: tuple[datetime | None, datetime | None],
        key: Callable[[Claim | Belief], Hashable],
    ) -> None:
        self._gatherers, self._valid_at, self._key = (before, after), valid_at, key
        self._since, self._reader = before.reader.commit, replace(after.reader, annotate=None)
        self._claims: dict[str, Claim] = {}
        self._decided: dict[str, set[str]] = {}
        self._source_verdicts: dict[str, list[str]] = {}

    def explain(self, differences: list[Difference]) -> list[tuple[Belief, list[Cause]]]:
        """Each belief that was lost or gained, with its causes."""
        self._study({id for each in differences for id in _involved(each)})
        return [
            (belief, self._of_belief(belief, each))
            for each in differences
            for belief in (*each.lost, *each.gained)
        ]

    def _of_belief(self, belief: Belief, difference: Difference) -> list[Cause]:
        """What happened to its own claims or, failing that, to those that compete with them."""
        rivals = (rival for each in difference.gained for rival in each.rivals)
        beaten = {id for rival in rivals for id in rival.claims}
        own = (id for id in belief.claims if self._last(self._claims[id]).id not in beaten)
        return self._of_claims(own) or self._of_claims(_involved(difference))

    def _of_claims(self, ids: Iterable[str]) -> list[Cause]:
        """What happened to these claims, to the decisions about them, and to their inputs."""
        waiting, found = list(dict.fromkeys(ids)), list[Cause]()
        seen = set(waiting)
        while waiting:
            self._study(waiting)
            claim = self._claims[waiting.pop()]
            happened = list(self._of_claim(claim))
            found += happened
            further = self._decided[claim.id] | set(() if happened else claim.derived_from)
            waiting += sorted(further - seen)
            seen |= further
        return found

    def _of_claim(self, claim: Claim) -> Iterator[Cause]:
        if claim.commit > self._since:
            first = self._first(claim)
            yield _cause(first, "recorded", first.commit, first.provenance)
        elif (last := self._last(claim)).superseded_by:
            heir = self._get(last.superseded_by)
            yield _cause(last, "superseded", heir.commit, heir.provenance)
        elif last.retracted_by and last.ended_commit:
            yield _cause(last, "retracted", last.ended_commit, last.retracted_by)
        elif (then := self._valid_at[0]) and (now := self._valid_at[1]):
            for bound, event in ((claim.valid_from, "began"), (claim.valid_to, "expired")):
                if bound and then < bound <= now:
                    yield _cause(claim, event, claim.commit, claim.provenance)  # type: ignore[arg-type]

    def _first(self, claim: Claim) -> Claim:
        """The version of a new claim that first said what it says."""
        while len(claim.supersedes) == 1:
            earlier = self._get(claim.supersedes[0])
            if earlier.commit <= self._since or not self._same(earlier, claim):
                break
            claim = earlier
        return claim

    def _last(self, claim: Claim) -> Claim:
        """The last version of a claim that still said what it says."""
        while claim.superseded_by and self._same(claim, heir := self._get(claim.superseded_by)):
            claim = heir
        return claim

    def _same(self, one: Claim, other: Claim) -> bool:
        topics = [(each.subject, each.predicate, self._key(each)) for each in (one, other)]
        return one.kind != "system" and topics[0] == topics[1]

    def _get(self, id: str) -> Claim:
        self._fetch([id])
        return self._claims[id]

    def _fetch(self, ids: Iterable[str]) -> None:
        unread = [id for id in set(ids) if id not in self._claims]
        self._claims.update((claim.id, claim) for claim in self._reader.fetch(unread))

    def _study(self, ids: Iterable[str]) -> None:
        """Read claims together, with the decisions about each that differ between the snapshots."""
        if not (fresh := {id for id in ids if id not in self._decided}):
            return
        self._fetch(fresh)
        self._decided.update((id, set()) for id in fresh)
        claims = [self._claims[id] for id in fresh]
        self._fetch(id for each in claims for id in (*each.supersedes, each.superseded_by) if id)
        claims = [each for each in claims if each.kind != "system" and not each.erased]
        old = [each for each in claims if each.commit <= self._since]
        then, now = (aliases_needed(gatherer, old) for gatherer in self._gatherers)
        judged = verdicts(Snapshot(self._reader), [each.id for each in old])
        for claim in old:
            decided = self._decided[claim.id]
            decided.update(set(then.get(claim.id, ())) ^ set(now.get(claim.id, ())))
            decided.update(judged.get(claim.id, ())[:1])
            decided.update(self._withdrawing(claim.provenance.stored_name))
        self._study([id for each in claims for id in (*self._decided[each.id], *each.derived_from)])

    def _withdrawing(self, source: str) -> list[str]:
        """The verdicts on a source, if it has been withdrawn or has come back."""
        if source not in self._source_verdicts:
            then, now = (each.records.withdrawals.get(source) for each in self._gatherers)
            found = reviews(Snapshot(self._reader), source=source) if then != now else []
            self._source_verdicts[source] = [each.id for each in found]
        return self._source_verdicts[source]


def _involved(difference: Difference) -> Iterator[str]:
    for belief in (*difference.lost, *difference.gained):
        yield from belief.claims
        yield from belief.bounded_by
        yield from (id for rival in belief.rivals for id in rival.claims)
        yield from [belief.decision] if belief.decision else ()


def _cause(claim: Claim, event: Event, commit: int, by: Receipt) -> Cause:
    is_decision = claim.kind == "system"
    return Cause(
        commit=commit,
        run=by.run,
        source=by.source,
        agent=by.agent,
        event=event,
        claim=claim.id,
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.fields.get("canonical", claim.object) if is_decision else claim.object,
    )
