"""Works out what undoing a run means for each claim that it touched."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from quoth.ledger import Reader
from quoth.model.claim import Claim
from quoth.model.run import SYSTEM_AGENT

RUN_PREFIX = "revert"
BATCH = 1_000


@dataclass(frozen=True)
class Remedy:
    """End the claim `ends`, bring back `restores`, or both. With a `reason`, do neither."""

    ends: Claim | None = None
    restores: Claim | None = None
    reason: str | None = None

    @property
    def claim(self) -> Claim:
        claim = self.restores or self.ends
        assert claim is not None
        return claim


@dataclass
class Undoing:
    """Reads at one commit, so that the undoing's own writes do not change what it finds.

    A claim that a revert brought back stands in for its original: runs can be undone in turn.
    """

    reader: Reader
    run: str
    runs: list[str]
    source: str | None = None
    """If given, the stored name of the only source whose claims are undone."""
    _returning: list[str] = field(default_factory=list)

    def batches(self) -> Iterator[list[Remedy]]:
        """What ends a claim comes first, so that a returning claim finds its slot free."""
        changed = self.reader.select("undo/changes", run=self.run)
        touched = (each for each in changed if self.source in (None, each.provenance.stored_name))
        while page := list(islice(touched, BATCH)):
            mine = [claim for claim in page if self._is_own(claim.provenance.run, claim.commit)]
            self._returning += [
                claim.id
                for claim in page
                if not self._is_own(claim.provenance.run, claim.commit)
                and claim.retracted_by
                and self._is_own(claim.retracted_by.run, claim.ended_commit)
            ]
            yield list(self._withdraw(mine))
        for start in range(0, len(self._returning), BATCH):
            yield list(self._bring_back(self._returning[start : start + BATCH]))

    @cached_property
    def _family(self) -> set[str]:
        return set(self.runs)

    @cached_property
    def _approved(self) -> set[int]:
        """The commits of an approval, whose claims keep the runs that drafted them."""
        return {row["commit"] for row in self.reader.rows("undo/approved", runs=self.runs)}

    def _is_own(self, run: str, commit: int | None) -> bool:
        return run in self._family or commit in self._approved

    def _withdraw(self, claims: list[Claim]) -> Iterator[Remedy]:
        links = self._links([claim.id for claim in claims])
        wanted = {id for link in links for id in (link["copy"], *link["origins"])}
        known = {claim.id: claim for claim in claims}
        known.update({claim.id: claim for claim in self.reader.fetch(wanted - set(known))})
        for link in links:
            copy, ender, origins = known[link["copy"]], link["copy_ended_by"], link["origins"]
            if ender and self._is_own(ender["run"], ender["commit"]):
                self._returning += origins
            elif ender:
                yield Remedy(ends=copy, reason=_later(copy, ender))
            elif copy.kind == "effect":
                yield Remedy(ends=copy, reason="an effect happened, and cannot be undone")
            elif len(origins) == 1 and not known[origins[0]].erased:
                yield Remedy(ends=copy, restores=known[origins[0]])
            else:
                self._returning += origins
                yield Remedy(ends=copy)

    def _bring_back(self, ids: list[str]) -> Iterator[Remedy]:
        links = self._links(ids)
        for link, copy in zip(
            links, self.reader.fetch(each["copy"] for each in links), strict=True
        ):
            ender = link["copy_ended_by"]
            if copy.erased:
                yield Remedy(restores=copy, reason="it was erased")
            elif ender is None:
                yield Remedy(restores=copy, reason="it is back already")
            elif self._is_own(ender["run"], ender["commit"]) or _is_revert(ender):
                yield Remedy(restores=copy)
            else:
                yield Remedy(restores=copy, reason=_later(copy, ender))

    def _links(self, ids: list[str]) -> list[dict[str, Any]]:
        return self.reader.rows("undo/links", ids=ids, runs=self.runs, commits=list(self._approved))


def _is_revert(receipt: dict[str, Any]) -> bool:
    return bool(receipt["agent"] == SYSTEM_AGENT and receipt["run"].startswith(f"{RUN_PREFIX}-"))


def _later(claim: Claim, ender: dict[str, Any]) -> str:
    if _is_revert(ender):
        return f"run {ender['run']} has reverted it already"
    return f"run {ender['run']} has {claim.status} it since"
