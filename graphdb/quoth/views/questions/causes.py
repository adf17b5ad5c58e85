"""Says why each row of an answer came or went."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from quoth.beliefs import Belief
from quoth.beliefs.changes import touched_since
from quoth.beliefs.comparing import differing
from quoth.beliefs.evidence import Pair, comparable
from quoth.beliefs.gathering import Gatherer
from quoth.ledger import Snapshot, reader_of
from quoth.model import limits
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.statement import IS_A, PERIOD
from quoth.model.times import stamp
from quoth.views import layout
from quoth.views.language.tree import Question
from quoth.views.lens import Lens
from quoth.views.questions.answers import Answer, Cause, Node, Relationship, values_in
from quoth.views.questions.changes import RowKeys
from quoth.views.questions.disputes import reads_of
from quoth.views.questions.events import Events

_MOST_PROBES = 16
"""How often the question may be asked at commits in between, to find which one changed a row."""

_Explained = list[tuple[Belief, list[Cause]]]


class Causes:
    """The causes of the rows in `changes`, which is how an answer differs from the one `before`.

    As a rule, a row came or went with a belief that it rests on. Otherwise some other belief did
    it: the row tests an absence, or was pushed past a LIMIT. Then the question is
    asked again, through `ask_at`, to find the commit, and that commit's changes nearest to the row
    are given.
    """

    def __init__(
        self,
        question: Question,
        lens: Lens,
        snapshots: tuple[Snapshot, Snapshot],
        before: Answer,
        changes: Answer,
        ask_at: Callable[[int], Answer],
    ) -> None:
        self._changes, self._ask_at, self._kinds = changes, ask_at, lens.kinds
        self._then, self._now = (Gatherer(reader_of(each)) for each in snapshots)
        self._valid_at = lens.at(snapshots[0]).moment, lens.at(snapshots[1]).moment
        self._row_key = RowKeys(question)
        self._before = Counter(map(self._row_key, before.rows))
        self._probes: dict[int, Counter[Hashable]] = {}
        self._reads = set(reads_of(question))
        shown = {type(each) for row in changes.rows for each in values_in(row)}
        self._shows_links = Relationship in shown or layout.PROPERTY in self._reads
        if Node in shown:
            self._reads |= {layout.LABEL, layout.PROPERTY}
        self._events = Events(self._then, self._now, self._valid_at, self._visible)

    def added_to_answer(self) -> Answer:
        changes, by_claim = self._changes, defaultdict[str, list[Cause]](list)
        cited = {id for ids in changes.claims for id in ids}
        for belief, causes in self._explained(self._pairs(changes.receipts[id] for id in cited)):
            for id in belief.claims:
                by_claim[id] += causes
        own = [[each for id in ids for each in by_claim[id]] for ids in changes.claims]
        because = []
        for index, causes in enumerate(own):
            causes = causes or [each for row in self._fuller(index) for each in own[row]]
            causes = causes or self._from_elsewhere(index)
            distinct = {(each.commit, each.claim, each.event): each for each in causes}
            because.append([distinct[key] for key in sorted(distinct)][: limits.RECEIPTS])
        return replace(changes, because=because)

    def _fuller(self, index: int) -> set[int]:
        """The rows with the opposite change that rest on all of this row's claims.

        When a count rises from 2 to 3, no claim of the removed row has changed. Its cause is among
        the claims of the added row.
        """
        other = "removed" if self._changes.change[index] == "added" else "added"
        rows = [self._citing[other, id] for id in self._changes.claims[index]]
        return set.intersection(*rows) if rows else set()

    @cached_property
    def _citing(self) -> dict[tuple[str, str], set[int]]:
        rows: dict[tuple[str, str], set[int]] = defaultdict(set)
        for index, change in enumerate(self._changes.change):
            for id in self._changes.claims[index]:
                rows[change, id].add(index)
        return rows

    def _visible(self, said: Belief | Claim) -> Hashable:
        """All that the question can see of what is said about a subject and predicate."""
        fields = {
            name: value
            for name, value in said.fields.items()
            if self._shows_links or layout.PROPERTY + name in self._reads
        }
        bounds = {
            name: getattr(said, name)
            for name in PERIOD
            if self._shows_links or layout.PROPERTY + name in self._reads or not self._valid_at[1]
        }
        is_counted = layout.PROPERTY + layout.SUPPORT in self._reads
        support = said.support if is_counted and isinstance(said, Belief) else None
        return said.kind, comparable(said.object), comparable(fields | bounds), support

    def _explained(self, pairs: Iterable[Pair]) -> _Explained:
        asked: dict[str, Any] = {"kind": self._kinds, "valid_at": self._valid_at}
        found = differing(self._then, self._now, pairs, key=self._visible, **asked)
        return self._events.explain(list(found))

    def _pairs(self, claims: Iterable[Claim]) -> Iterator[Pair]:
        """Their subjects and predicates, under the names that they have at each snapshot."""
        listed = [claim for claim in claims if claim.kind != "system"]
        for gatherer in (self._then, self._now):
            yield from gatherer.pairs_of(listed)

    @cached_property
    def _suspects(self) -> dict[int, dict[str | None, list[Cause]]]:
        """What happened to the beliefs that the question reads: by commit, and then by each entity
        of the belief. None has all. What the passing of time did is under the earlier commit."""
        since = self._then.reader.commit
        pairs = set(touched_since(self._now, since, self._kinds))
        then, now = self._valid_at
        if then and now and then < now:
            between = {"after": stamp(then), "through": stamp(now), "kinds": [*self._kinds]}
            pairs.update(self._pairs(self._now.reader.select("views/changing", **between)))
        read = {pair for pair in pairs if self._is_read(pair[1])}
        found: dict[int, dict[str | None, list[Cause]]] = defaultdict(lambda: defaultdict(list))
        # Any belief at all can bring a node into being.
        for belief, causes in self._explained(read) or self._explained(pairs - read):
            for cause in causes:
                for entity in {None, belief.subject, belief.object if belief.entity else None}:
                    found[max(cause.commit, since)][entity].append(cause)
        return found

    def _is_read(self, predicate: str) -> bool:
        if predicate == IS_A:
            return any(each.startswith(layout.LABEL) for each in self._reads)
        names = ["", *(layout.plain_name(kind, predicate) for kind in self._kinds)]
        signs = (layout.PROPERTY, layout.LINK)
        return any(sign + name in self._reads for sign in signs for name in names)

    def _from_elsewhere(self, index: int) -> list[Cause]:
        changes, commits = self._changes, sorted(self._suspects)
        key, sign = (
            self._row_key(changes.rows[index]),
            1 if changes.change[index] == "added" else -1,
        )

        def has_happened(commit: int) -> bool:
            return sign * (self._counts_at(commit)[key] - self._before[key]) > 0

        with suppress(InvalidInput):
            first = bisect_left(commits[:-1], True, key=has_happened)
            commits = commits[first : first + 1]
        values = list(values_in(changes.rows[index]))
        cited = [changes.receipts[id] for id in changes.claims[index]]
        shown = [each.entity if isinstance(each, Node) else each for each in values]
        behind = [end for claim in cited for end in (claim.subject, claim.object)]
        for near in (shown, behind):
            if found := self._about({each for each in near if isinstance(each, str)}, commits):
                return found
        return self._about([None], commits)

    def _about(self, entities: Iterable[str | None], commits: list[int]) -> list[Cause]:
        suspects = self._suspects
        return [it for each in entities for at in commits for it in suspects[at].get(each, ())]

    def _counts_at(self, commit: int) -> Counter[Hashable]:
        if commit not in self._probes:
            limits.check("The search for causes", len(self._probes) + 1, _MOST_PROBES, "questions")
            self._probes[commit] = Counter(map(self._row_key, self._ask_at(commit).rows))
        return self._probes[commit]
