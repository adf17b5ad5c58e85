"""Counts what a load does."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from quoth.ledger.plan.planned import Scope
from quoth.ledger.plan.state import StoredClaim
from quoth.model.errors import QuothError
from quoth.model.limits import LISTED
from quoth.model.load import Planned, Rejected, RowsRejected

_IN_MESSAGE = 10
_NAMED = 5


@dataclass
class LoadTally:
    """`gained` is how many more active claims each source and extractor will have."""

    counts: Counter[str] = field(default_factory=Counter)
    gained: Counter[Scope] = field(default_factory=Counter)
    rejections: list[Rejected] = field(default_factory=list)
    planned: list[Planned] = field(default_factory=list)
    replaced_corrections: list[str] = field(default_factory=list)

    def note_corrections(self, ended: Iterable[StoredClaim]) -> None:
        """Keep the ids of people's corrections. A file's own corrections always have names."""
        self.replaced_corrections += [
            claim.id
            for claim in ended
            if claim.made_by_name and not (claim.restores or claim.restored_by or claim.name)
        ]

    def reject(self, rejected: Rejected) -> None:
        self.counts["rejected"] += 1
        if len(self.rejections) < LISTED:
            self.rejections.append(rejected)

    def refuse(self, where: str, error: QuothError) -> None:
        self.reject(Rejected(where=where, message=str(error), code=error.code))

    def add(self, other: "LoadTally") -> None:
        self.counts.update(other.counts)
        self.rejections += other.rejections[: LISTED - len(self.rejections)]
        self.planned += other.planned[: LISTED - len(self.planned)]
        self.replaced_corrections += other.replaced_corrections
        del self.replaced_corrections[LISTED:]

    def warnings(self) -> Iterator[str]:
        if ids := self.replaced_corrections:
            named = ", ".join(ids[:_NAMED]) + (" and more" if len(ids) > _NAMED else "")
            yield f"The source says something new, so these corrections no longer stand: {named}."

    def raise_rejections(self, *, written: bool = False) -> None:
        if not (count := self.counts["rejected"]):
            return
        lines = [f"{row.where}: {row.message}" for row in self.rejections[:_IN_MESSAGE]]
        if count > len(lines):
            lines.append(f"... and {count - len(lines):,} more.")
        lines.append(
            ("The load stopped part of the way. " if written else "Nothing was written. ")
            + f"Mend {'it' if count == 1 else 'them'}, or load the rest with --skip-bad."
        )
        raise RowsRejected("\n".join(lines), tuple(self.rejections), count)
