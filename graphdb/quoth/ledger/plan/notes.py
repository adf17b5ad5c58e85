"""System claims: what quoth knows about itself, written like any other claim."""

from collections.abc import Mapping, Sequence
from typing import Any

from quoth.format.built_in import SYSTEM_SOURCE, built_in
from quoth.format.encoding import present
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.encoding import Attribution, Encoded, encode
from quoth.ledger.plan.operations import carry_out
from quoth.ledger.plan.planned import Mode, PlannedChange, Topics
from quoth.ledger.plan.planner import Mention, Ruling, plan_slot
from quoth.ledger.plan.state import Needs
from quoth.model import limits
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.model.run import SYSTEM_AGENT
from quoth.model.statement import Statement


def system_receipt(
    version: str, run: str, agent: str | None = SYSTEM_AGENT, reason: str | None = None
) -> Attribution:
    """A receipt under a built-in schema, which is defined by the first commit that uses it."""
    source = Source(name=SYSTEM_SOURCE, digest="")
    return Attribution(source, run, built_in(version), agent, None, reason)


class Note:
    """The operation that writes one system claim. It gives the id of the claim that stands.

    In its slot, an "update" supersedes what differs, and a "default" gives way to whatever is
    there. An "event" is always added. The claim is `ABOUT` the given claims, runs and sources.
    """

    def __init__(
        self,
        by: Attribution,
        subject: str,
        predicate: str,
        object: Any = None,
        fields: Mapping[str, Any] | None = None,
        *,
        mode: Mode = "update",
        key: str | None = None,
        claims: Sequence[str] = (),
        runs: Sequence[str] = (),
        sources: Sequence[Source] = (),
    ) -> None:
        limits.check("A name", len(subject), limits.NAME)
        limits.check("A record", len(claims) + len(sources), limits.INPUTS, "entries")
        given = {name: value for name, value in (fields or {}).items() if value is not None}
        statement = Statement(
            subject=subject,
            predicate=predicate,
            object=object,
            fields=given,
            kind="system",
            key=key,
        )
        self.encoded = encode(statement, by, None)
        self.topics = Topics(mode, claims, runs, sources)

    def need(self, needs: Needs) -> None:
        need_note(needs, self.encoded, self.topics)

    def plan(self, changes: ChangeSet) -> str:
        return plan_note(changes, self.encoded, self.topics)

    def step(self) -> PlannedChange:
        """The note as a step. Its slot is looked at when it is made."""
        return PlannedChange(self.encoded.by, self.encoded, topics=self.topics)


def need_note(needs: Needs, encoded: Encoded, topics: Topics) -> None:
    needs.statement(encoded, slot=topics.mode != "event")
    needs.runs.update(topics.runs)
    for reference in topics.claims:
        needs.claim(reference)
    for source in topics.sources:
        needs.source(source)


def plan_note(changes: ChangeSet, encoded: Encoded, topics: Topics) -> str:
    state, ruling = changes.state, Ruling("created")
    if topics.mode != "event":
        active = [old for old in state.slots.get(encoded.slot, ()) if old.status == "active"]
        if active and topics.mode == "default":
            return active[0].id
        mention = Mention(encoded.fingerprint, encoded.by.rules.version)
        (ruling,) = plan_slot([mention], active, state.catalog.follows).rulings
        if ruling.claim and ruling.outcome != "superseded":
            return ruling.claim.id
    claims = sorted({state.find(reference).id for reference in topics.claims})
    about = present(
        about_claims=claims,
        about_sources=sorted({changes.source(source).id for source in topics.sources}),
        about_runs=sorted(set(topics.runs)),
    )
    for run in topics.runs:
        changes.run(run)
    claim = carry_out(changes, encoded, ruling, about=about)
    changes.last_change.topics = topics._replace(claims=claims)
    return claim.id


def verdict_note(
    verdict: str,
    run: str,
    reviewer: str | None,
    note: str | None,
    topic: str | Source,
    *,
    any_source: bool = False,
) -> Note:
    """A reviewer's verdict on the claim with this whole id, or on a version of a source."""
    if not reviewer:
        raise InvalidInput("A verdict needs the reviewer's name: give the agent who found it so.")
    by = system_receipt("quoth/review/2", run, reviewer)
    fields = present(note=note or None, any_source=any_source)
    if isinstance(topic, Source):
        return Note(by, "source", "review", verdict, fields, mode="event", sources=[topic])
    return Note(by, topic, "review", verdict, fields, mode="event", claims=[topic])
