"""A change set: the claims, receipts and links of one commit, gathered as it is planned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from quoth.format import nodes, slots
from quoth.format.encoding import Document, present, random_hex, random_hexes, shown
from quoth.format.ids import ID_DIGITS
from quoth.format.record import MAX_CLAIMS, SALT_DIGITS, Sealed, place
from quoth.format.rules import Rules
from quoth.ledger.plan import kinds, quotes
from quoth.ledger.plan.encoding import SETTLED, Attribution, Encoded
from quoth.ledger.plan.planned import UNWRITTEN_SOURCE, PlannedChange, Step, slot_state
from quoth.ledger.plan.state import KnownSource, State, StoredClaim
from quoth.model import errors, limits
from quoth.model.provenance import Source
from quoth.model.run import Run
from quoth.model.schema import BUILT_IN


@dataclass(slots=True)
class OpenReceipt:
    """A receipt of this commit. It is sealed last, since it lists what it retracts."""

    id: str
    by: Attribution
    source: KnownSource
    cited: str | None
    retracts: list[list[Any]] = field(default_factory=list)

    def sealed(self, commit: int) -> Sealed:
        envelope = present(
            id=self.id,
            commit=commit,
            source=self.source.id,
            run=self.by.run,
            schema_version=self.by.rules.version,
            agent=self.by.agent,
            extractor=self.by.extractor,
            retracts=sorted(self.retracts),
        )
        return Sealed.of(envelope, present(reason=self.by.reason))


def require_active(claim: StoredClaim) -> None:
    """Refuse to end a claim twice, and say what ended it."""
    if claim.successor:
        raise errors.AlreadySuperseded(
            f"Claim {claim.id} is already superseded by {claim.successor}. "
            "Read that one, and decide again.",
            claim.successor,
        )
    if claim.status == "retracted":
        raise errors.AlreadyRetracted(
            f"Claim {claim.id} is already retracted. To bring it back, revert it."
        )


class ChangeSet:
    """Each method checks first and changes last, so a refused change leaves nothing behind.

    `steps` holds the same changes as plain data, which can be kept and made later.
    """

    def __init__(self, state: State, number: int) -> None:
        self.state = state
        self.number = number
        self.agent: str | None = None
        """If set, the agent of every receipt, whichever agent the operations give."""
        self.schemas: list[str] = []
        self.runs: list[str] = []
        self.child_of: list[list[str]] = []
        self.sources: list[Sealed] = []
        self.receipts: dict[tuple[str | None, ...], OpenReceipt] = {}
        self.steps: list[Step] = []
        self._new_sources: set[str] = set()
        self._claims: list[tuple[Document, Encoded, str]] = []
        self.erases: list[list[str]] = []
        self.moves_clock = False
        self.moves_blocks = False
        self._receipt_of: dict[Attribution, OpenReceipt] = {}

    def __bool__(self) -> bool:
        made = (self.schemas, self.runs, self.child_of, self.sources, self.receipts, self.erases)
        return any(made)

    @property
    def last_change(self) -> PlannedChange:
        change = self.steps[-1]
        assert isinstance(change, PlannedChange)
        return change

    def sealed_claims(self) -> list[Sealed]:
        sealed, salts = [], random_hexes(SALT_DIGITS)
        for envelope, encoded, fingerprint in self._claims:
            payload = {"content": encoded.content, "print": fingerprint, "slot": encoded.slot}
            text = f'{{"content":{encoded.text},"print":"{fingerprint}","slot":"{encoded.slot}"}}'
            sealed.append(Sealed.of(envelope, payload, text, next(salts)))
        return sealed

    def define(self, rules: Rules) -> None:
        known = self.state.catalog.rules
        if rules.version in known:
            if known[rules.version].definition == rules.definition:
                return
            raise errors.EditInPlace(
                f"Schema {rules.version} is already defined, differently. A version never "
                f'changes: define a new one with "follows": {shown(rules.version)}.'
            )
        if rules.schema.follows is not None and rules.schema.follows not in known:
            raise errors.NotFound(
                f"Schema {rules.version} follows {rules.schema.follows}, which is not defined "
                f"in graph {self.state.graph}. Define that first."
            )
        self.state.catalog = self.state.catalog.with_rules([rules])
        self.schemas.append(rules.definition)
        self.steps.append(rules)

    def run(self, id: str) -> None:
        if id not in self.state.runs:
            self.state.runs.add(id)
            self.runs.append(id)
            self.steps.append(Run(id=id))

    def adopt(self, child: str, parent: str) -> None:
        parents = self.state.parents
        if parents.get(child) == parent:
            return
        if child in parents:
            raise errors.Conflict(f"Run {child} is a child of {parents[child]}, not of {parent}.")
        ancestor: str | None = parent
        for _ in range(len(parents) + 1):
            if ancestor == child:
                raise errors.Conflict(f"Run {child} cannot be a child of {parent}: it leads to it.")
            if (ancestor := parents.get(ancestor or "")) is None:
                break
        self.run(parent)
        self.run(child)
        parents[child] = parent
        self.child_of.append([child, parent])
        self.steps.append(Run(id=child, parent=parent))

    def source(self, source: Source) -> KnownSource:
        if known := self.state.source(source):
            return known
        self.state.catalog.refuse_blocked("source", source.name)
        effect = self.state.find(source.produced_by) if source.produced_by else None
        if effect and effect.kind != "effect":
            raise errors.InvalidDerivation(
                f"Only an effect produces a source, and claim {effect.id} is of kind {effect.kind}."
            )
        digest, effect_id = self.state.digest_of(source) or None, effect.id if effect else None
        known = KnownSource(random_hex(ID_DIGITS), digest, source.text, effect_id)
        envelope = present(id=known.id, commit=self.number, produced_by=effect_id)
        payload = present(name=source.name, digest=known.digest, uri=source.uri, text=source.text)
        self.sources.append(Sealed.of(envelope, payload))
        self.steps.append(source)
        self._new_sources.add(known.id)
        for version in (digest or "", None):
            self.state.sources[nodes.source_version(self.state.graph, source.name, version)] = known
        return known

    def receipt(self, by: Attribution) -> OpenReceipt:
        if receipt := self._receipt_of.get(by):
            return receipt
        if self.agent and by.agent != self.agent:
            receipt = self._receipt_of[by] = self.receipt(replace(by, agent=self.agent))
            return receipt
        version = by.rules.version
        if version not in self.state.catalog.rules and not version.startswith(BUILT_IN):
            raise errors.NotFound(f"Schema {version} is gone: was the graph dropped? Define it.")
        source = self.source(by.source)
        self.define(by.rules)
        self.run(by.run)
        is_new = source.id in self._new_sources or source.id.startswith(UNWRITTEN_SOURCE)
        cited = None if is_new else source.id
        receipt = self.receipts.setdefault(
            (source.id, by.run, version, by.agent, by.extractor, by.reason),
            OpenReceipt(f"{self.number}.{len(self.receipts)}", by, source, cited),
        )
        self._receipt_of[by] = receipt
        return receipt

    def inputs(self, encoded: Encoded) -> list[StoredClaim]:
        found = (self.state.find(reference) for reference in encoded.inputs)
        return list({claim.id: claim for claim in found}.values())

    def fingerprint(self, encoded: Encoded) -> str:
        if not encoded.inputs:
            return encoded.fingerprint
        return slots.with_inputs(encoded.fingerprint, [claim.id for claim in self.inputs(encoded)])

    def check(self, encoded: Encoded, *, lenient: bool = False) -> Document:
        """Refuse a claim that cannot be added. Gives what is found of its inputs and its quote."""
        content, found = encoded.content, {}
        if encoded.inputs or encoded.kind != "fact":
            found = self._derivation(encoded, lenient=lenient)
        if "quote" in content or "span" in content:
            found |= self._quote(encoded)
        if self.state.catalog.blocks and encoded.kind != "system":
            self.state.catalog.refuse_blocked("source", encoded.by.source.name)
            self._refuse_blocked_content(content)
        return found

    def create(
        self,
        encoded: Encoded,
        *,
        supersedes: Sequence[StoredClaim] = (),
        restores: StoredClaim | None = None,
        by_name: bool = False,
        in_slot: bool = False,
        about: Document | None = None,
    ) -> StoredClaim:
        """Add a claim. One restored `by_name` may rest on inputs that have ended since.

        `in_slot` says that the claims of its slot decided what it supersedes.
        """
        envelope = {"id": encoded.id, "kind": encoded.kind, "commit": self.number, **(about or {})}
        content = encoded.content
        envelope.update(self.check(encoded, lenient=by_name and restores is not None))
        for old in supersedes:
            require_active(old)
            if old.kind != encoded.kind:
                raise errors.InvalidDerivation(
                    f"Claim {old.id} is of kind {old.kind}, so one of kind {encoded.kind} cannot "
                    "supersede it. Derive the new claim from it, or retract it."
                )
        limits.check("A commit", len(self._claims) + 1, MAX_CLAIMS, "claims")

        receipt = self.receipt(encoded.by)
        envelope["receipt"] = receipt.id
        self.steps.append(
            PlannedChange(
                receipt.by,
                replace(encoded, inputs=tuple(envelope["derived_from"]))
                if encoded.inputs
                else encoded,
                [old.id for old in supersedes],
                by_name,
                restores.id if restores else None,
                slot_state(self.state.slots.get(encoded.slot, ())) if in_slot else None,
                cited=receipt.cited,
            )
        )
        position = envelope["position"] = len(self._claims)
        if supersedes:
            ids = sorted(old.id for old in supersedes)
            envelope.update(present(supersedes=ids, by_name=by_name))
        for old in supersedes:
            old.status, old.successor, old.ended_by_name = "superseded", encoded.id, by_name
        if restores:
            envelope["restores"], restores.restored_by = restores.id, encoded.id
        fingerprint = self.fingerprint(encoded)
        self._claims.append((envelope, encoded, fingerprint))
        claim = StoredClaim(
            encoded.id,
            place(self.number, position),
            encoded.kind,
            encoded.slot,
            fingerprint,
            content.get("name"),
            encoded.by.rules.version,
            made_by_name=by_name and bool(supersedes),
            restores=restores is not None,
        )
        self.state.hold(claim)
        self._note_change(claim, content["predicate"] in ("blocked", "moved"))
        return claim

    def retract(self, claim: StoredClaim, by: Attribution, *, by_name: bool) -> None:
        require_active(claim)
        receipt = self.receipt(by)
        receipt.retracts.append([claim.id, by_name])
        self.steps.append(PlannedChange(receipt.by, None, [claim.id], by_name, cited=receipt.cited))
        claim.status, claim.ended_by_name = "retracted", by_name
        self._note_change(claim, True)

    def erase(self, node: str, id: str, payload_digest: str) -> None:
        """Remove the payload of a "claim", "source" or "receipt". Retract a claim first."""
        self.erases.append([node, id, payload_digest])

    def _note_change(self, claim: StoredClaim, may_be_block: bool) -> None:
        if claim.kind != "system":
            self.moves_clock = True
        elif may_be_block:
            self.moves_blocks = True

    def _derivation(self, encoded: Encoded, *, lenient: bool) -> Document:
        inputs = self.inputs(encoded)
        kinds.check(encoded.kind, encoded.content.get("rule"), [claim.kind for claim in inputs])
        for claim in inputs:
            if claim.status != "active" and claim.commit != self.number and not lenient:
                successor = f" Derive from {claim.successor}." if claim.successor else ""
                raise errors.InvalidDerivation(
                    f"The input {claim.name or claim.id} is {claim.status}.{successor}"
                )
        return present(derived_from=[claim.id for claim in inputs])

    def _quote(self, encoded: Encoded) -> Document:
        source = encoded.by.source
        known = self.state.source(source)
        version, text = (
            (known.id, known.text) if known and source.text is None else ("", source.text)
        )
        # The search is slow in a long text. A first plan, made without the lock, leaves its result.
        if encoded.quote_match is None or encoded.quote_match[0] not in (version, SETTLED):
            found = quotes.match(text, encoded.content.get("quote"), encoded.content.get("span"))
            encoded.quote_match = version, found
        match = encoded.quote_match[1]
        if match == "not_found" and encoded.by.rules.schema.strict:
            where = f"at {encoded.content['span']} " if "span" in encoded.content else ""
            raise errors.SchemaViolation(
                f"The quote {shown(encoded.content.get('quote', ''))} is not {where}in the text of "
                f"{source.name}, and schema {encoded.by.rules.version} is strict."
            )
        return present(quote_match=match)

    def _refuse_blocked_content(self, content: Document) -> None:
        subject, object = content["subject"], content.get("object")
        self.state.catalog.refuse_blocked("claim", [subject, content["predicate"], object])
        self.state.catalog.refuse_blocked("entity", subject)
        if "entity" in content:
            self.state.catalog.refuse_blocked("entity", object)
