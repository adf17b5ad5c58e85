"""Sets a new reading of a document against the claims that it has. There is no I/O here."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from quoth.extract.method import Findings
from quoth.extract.readings import EarlierClaim
from quoth.format.encoding import canonical
from quoth.ledger import Allowance
from quoth.model.load import Rejected
from quoth.model.pages import find_quote
from quoth.model.schema import Schema
from quoth.model.statement import Statement


class Reconciled(NamedTuple):
    """What to load, and how many were `suppressed`. The rest are the `Load` options so named."""

    findings: Findings
    suppressed: int = 0
    spared: Sequence[str] = ()
    unbarred: Sequence[str] = ()


class Loss(NamedTuple):
    cause: str
    claims: int


class Rereading:
    """`is_same_text` says that the text is the one that the extractor read last."""

    def __init__(
        self, earlier: Sequence[EarlierClaim], text: str, schema: Schema, *, is_same_text: bool
    ) -> None:
        self._earlier, self._text, self._schema = earlier, text, schema
        self._is_same_text = is_same_text

    def loss(self, findings: Findings, allowance: Allowance | None) -> Loss | None:
        """Why the reading is not to be trusted, if it lost too much of what the text still says."""
        spaced = " ".join(self._text.split())
        standing = sum(
            " ".join(said.quote.split()) in spaced if said.quote else self._is_same_text
            for claim in self._earlier
            if claim.state == "active" and not self._holds(claim)
            if self._schema.predicate((said := claim.statement).predicate)
        )
        lost = standing - len(findings)
        if allowance is None:
            too_many = 2 * lost > standing and (lost > 2 or not findings)
        else:
            too_many = lost > allowance.of(standing)
        if not too_many:
            return None
        gave = f"The reading gave {len(findings):,} in place of {standing:,} claims"
        return Loss(f"{gave} that the text still supports.", lost)

    def reconciled(self, findings: Findings) -> Reconciled:
        """Until the text changes, leave out what a revert undid, and keep what it restored."""
        ended = [claim for claim in self._earlier if claim.state == "reverted"]
        active = [claim for claim in self._earlier if claim.state in ("active", "partial")]
        unbarred = [claim.id for claim in ended if not self._holds(claim)]
        restored = [claim for claim in active if self._holds(claim)]
        if len(unbarred) == len(ended) and not restored:
            return Reconciled(self._unmoved(findings), unbarred=unbarred)
        known = {self._saying(claim.statement) for claim in active}
        undone = {self._saying(claim.statement) for claim in ended if self._holds(claim)} - known
        kept = [
            s for s in findings if not isinstance(s, Statement) or self._saying(s) not in undone
        ]
        news = {
            (each.subject, each.predicate)
            for each in kept
            if isinstance(each, Statement) and self._saying(each) not in known
        }
        spared = [
            claim.id
            for claim in restored
            if (claim.statement.subject, claim.statement.predicate) not in news
        ]
        return Reconciled(self._unmoved(kept), len(findings) - len(kept), spared, unbarred)

    def still_quoted(self, rejected: Sequence[Rejected]) -> list[str]:
        """The claims that rejected statements may have meant, if their quotes are in the text."""
        topics = {(each.subject, each.predicate) for each in rejected}
        return [
            claim.id
            for claim in self._earlier
            if ((said := claim.statement).subject, said.predicate) in topics
            if said.quote and find_quote(said.quote, self._text)
        ]

    def _holds(self, claim: EarlierClaim) -> bool:
        return self._is_same_text and claim.revert == "current"

    def _unmoved(self, findings: Findings) -> Findings:
        """Give a statement the span of the claim that it repeats, so that the claim is unchanged.

        That claim's receipt cites the version of the text in which its span is right.
        """
        spans: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for claim in sorted(self._earlier, key=lambda claim: claim.state != "corrected"):
            said = claim.statement
            is_current = claim.schema_version == self._schema.version and claim.state != "reverted"
            if is_current and said.quote and said.span:
                known = spans[self._saying(said), said.quote]
                known += [said.span] * (said.span not in known)
        moved = []
        for index, each in enumerate(findings if spans else ()):
            if isinstance(each, Statement) and each.span:
                free = spans.get((self._saying(each), each.quote), [])
                if each.span in free:
                    free.remove(each.span)
                else:
                    moved.append((index, free))
        result = list(findings)
        for index, free in moved:
            if free:
                result[index] = result[index].model_copy(update={"span": free.pop(0)})
        return result

    def _saying(self, s: Statement) -> object:
        """All of a statement but where it is quoted from."""
        try:
            values = canonical([s.object, s.fields])
        except ValueError:
            # The load rejects what JSON cannot hold.
            values = repr([s.object, s.fields])
        rest = (s.valid_from, s.valid_to, s.key, s.name, s.rule, s.derived_from)
        return s.kind, s.subject, s.predicate, values, *rest
