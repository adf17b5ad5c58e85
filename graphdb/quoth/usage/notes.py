"""The system claims that usage is kept in.

Each is `ABOUT` its claims and sources, and users' text is nowhere else, so erasure reaches it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from quoth.ledger import Attribution, ChangeSet, Mode, Needs, Note, enclosing, system_receipt
from quoth.model import limits
from quoth.model.base import Input, Name
from quoth.model.errors import Erased, InvalidInput
from quoth.model.provenance import Provenance, Source
from quoth.usage.values import Entry, Outcome

DEFAULT_RUN = "quoth-usage"
OWN_ENGINE = "quoth"

TEXT = 10_000
"""Characters in a query or a note."""


class Usage(Input):
    """Checks the names that a user gives."""

    work: Name | None = None
    document: Name | None = None
    engine: Name | None = None


class Topic(NamedTuple):
    """What a signal is about: an entry's id and, if it is a source, its name and digest."""

    id: str
    source: Source | None

    @classmethod
    def of(cls, entry: Entry) -> "Topic":
        if entry.status == "erased":
            raise _erased(entry.id)
        if entry.type == "claim":
            return cls(entry.id, None)
        return cls(
            entry.id, Source(name=entry.first_name or entry.title, digest=entry.digest or "")
        )


def _erased(id: str) -> Erased:
    return Erased(f"Entry {id} was erased, so nothing more can be recorded about it.")


class Signal(Note):
    """A note about entries. It is refused if one has been erased since it was read."""

    def __init__(
        self,
        by: Attribution,
        topics: Sequence[Topic],
        triple: tuple[str, str, str | None],
        fields: Mapping[str, Any],
        mode: Mode,
        key: str | None = None,
    ) -> None:
        claims = [topic.id for topic in topics if topic.source is None]
        sources = [topic.source for topic in topics if topic.source is not None]
        super().__init__(by, *triple, fields, mode=mode, key=key, claims=claims, sources=sources)
        self._topics = topics

    def plan(self, changes: ChangeSet) -> str:
        state = changes.state
        for id, source in self._topics:
            if (state.source(source) if source else state.find(id).fingerprint) is None:
                raise _erased(id)
        return super().plan(changes)


def receipt(graph: str, run: str | None, agent: str | None) -> Attribution:
    """The receipt of a signal: the run and agent given, else those of the enclosing run."""
    given, around = Provenance(run=run, agent=agent), enclosing(graph)
    run, agent = (around.run, around.agent) if around else (DEFAULT_RUN, None)
    return system_receipt("quoth/usage/1", given.run or run, given.agent or agent)


def retrieved(
    by: Attribution, query: str, topics: Sequence[Topic], engine: str, work: str | None
) -> Signal:
    Usage(work=work, engine=engine)
    limits.check("A query", len(query), TEXT)
    # The order is kept as text, which is a plain property; links have no order.
    returned = " ".join(topic.id for topic in topics)
    fields = {"query": query, "engine": engine, "work": work, "returned": returned}
    return Signal(by, topics, (work or engine, "retrieved", None), fields, "event")


def used(by: Attribution, work: str, topic: Topic, document: str | None) -> list[Signal]:
    """A use and, apart from it, its document, so that the two can arrive in either order."""
    Usage(work=work, document=document)
    fields, key = {"entry_id": topic.id}, f"used\n{topic.id}\n{work}"
    signals = [Signal(by, [topic], (work, "used", None), fields, "default", key)]
    if document is not None:
        key = f"{key}\n{document}"
        signals.append(Signal(by, [topic], (work, "used-in", document), fields, "default", key))
    return signals


def check_outcome(outcome: str, note: str | None) -> None:
    if outcome not in get_args(Outcome):
        raise InvalidInput(f"An outcome is one of {', '.join(get_args(Outcome))}.")
    limits.check("A note", len(note or ""), TEXT)


def turned_out(by: Attribution, work: str, topic: Topic, outcome: str, note: str | None) -> Signal:
    fields, key = {"entry_id": topic.id, "note": note}, f"turned-out\n{topic.id}\n{work}"
    return Signal(by, [topic], (work, "turned-out", outcome), fields, "update", key)


@dataclass(frozen=True)
class WithdrawSignals:
    """Retracts whatever is active in the slots of these signals."""

    by: Attribution
    signals: Sequence[Signal]

    def need(self, needs: Needs) -> None:
        for signal in self.signals:
            signal.need(needs)

    def plan(self, changes: ChangeSet) -> None:
        for signal in self.signals:
            for claim in changes.state.slots.get(signal.encoded.slot, ()):
                if claim.status == "active":
                    changes.retract(claim, self.by, by_name=True)


def withdrawn(
    by: Attribution, work: str, topic: Topic, documents: Sequence[str]
) -> WithdrawSignals:
    """Ends a use, with its documents and its outcome, whichever that is."""
    signals = [signal for each in (None, *documents) for signal in used(by, work, topic, each)]
    return WithdrawSignals(by, [*signals, turned_out(by, work, topic, "partial", None)])
