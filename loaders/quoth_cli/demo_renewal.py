"""In the demo, an agent renews a certificate: a tree of runs, and a claim of every kind."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import JsonValue

from quoth import Provenance, Repository, Run, Schema, Source, Statement, Transaction
from quoth.model.statement import Kind
from quoth_cli import demo_texts as texts

SCHEMA = Schema.model_validate(
    {
        "version": "certificates/1",
        "description": "What the certificate keeper observes, decides and does.",
        "predicates": {"*": {"cardinality": "one", "object": {"type": ["string", "integer"]}}},
    }
)

_AGENT = "cert-keeper"
_ROOT = "renewal-88"
_RULES = Source(name="certificate rules", digest="4")

# Each step's name, its parent's, and the seconds at which it began and ended.
_STEPS = [
    ("observe", None, 0.1, 2.4),
    ("probe", "observe", 0.1, 1.6),
    ("read-inventory", "observe", 1.6, 2.4),
    ("decide", None, 2.4, 3.5),
    ("renew", None, 3.5, 10.9),
    ("first-attempt", "renew", 3.5, 8.5),
    ("second-attempt", "renew", 9.0, 10.9),
    ("verify", None, 10.9, 12.0),
]
_ERRORS = {"first-attempt": "TimeoutError: ca-api did not answer in 5 seconds"}


def renew(repo: Repository, at: datetime) -> None:
    """Record the agent's runs, and its way from two sources that disagree to a new certificate."""
    repo.record_many(_runs(at), at=at)
    with repo.transaction(at=at + timedelta(seconds=3)) as transaction:
        intent = _decide(_Notebook(transaction))
    with repo.transaction(at=at + timedelta(seconds=10)) as transaction:
        note = _Notebook(transaction).derive
        note("first-attempt", "effect", "attempt-1", "timed out", "admit-response", intent)
        effect = note("second-attempt", "effect", "attempt-2", "accepted", "admit-response", intent)
    with repo.transaction(at=at + timedelta(seconds=12)) as transaction:
        book = _Notebook(transaction)
        answer = Source(name="ca-api", text=texts.ISSUED, produced_by=effect)
        days = book.read("verify", answer, "valid for 90 days", "days-left", 90, "read-issuance")
        book.derive("verify", "fact", "certificate", "renewed", "confirm-renewal", days)


def _decide(book: "_Notebook") -> str:
    read, derive = book.read, book.derive
    probed = read("probe", texts.PROBE, "expires in 6 days", "probed-days-left", 6, "read-probe")
    row = "payments-gateway | 96"
    listed = read("read-inventory", texts.INVENTORY, row, "listed-days-left", 96, "read-table")
    soon = derive("decide", "candidate", "by-probe", "expiring", "under-14-days", probed)
    fine = derive("decide", "candidate", "by-inventory", "healthy", "over-14-days", listed)
    trust = derive("decide", "decision", "trusts", "the probe", "prefer-live-evidence", soon, fine)
    fact = derive("decide", "fact", "certificate", "expiring", "accept-candidate", trust)
    plan = derive("decide", "proposal", "needs", "a new certificate", "renew-early", fact)
    freeze = read("decide", texts.CALENDAR, "No freeze is planned", "freeze", "none", "read-dates")
    gate = derive("decide", "gate", "change-window", "open", "outside-freezes", freeze)
    approval = derive("decide", "decision", "renewal", "approved", "auto-approve", plan, gate)
    return derive("decide", "intent", "request", "renew certificate", "carry-out", approval)


class _Notebook:
    """Records what a step says of payments-gateway, and gives the claim's id."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction

    def read(
        self, step: str, source: Source, quote: str, predicate: str, value: JsonValue, rule: str
    ) -> str:
        said = {"predicate": predicate, "object": value, "rule": rule, "quote": quote}
        return self._record(step, source, kind="atom", **said)

    def derive(
        self, step: str, kind: Kind, predicate: str, value: str, rule: str, *inputs: str
    ) -> str:
        said = {"predicate": predicate, "object": value, "rule": rule, "derived_from": inputs}
        return self._record(step, _RULES, kind=kind, **said)

    def _record(self, step: str, source: Source, **said: Any) -> str:
        by = Provenance(source=source, run=_id(step), schema_version=SCHEMA.version, agent=_AGENT)
        return self._transaction.record(Statement(subject="payments-gateway", **said), by).id


def _runs(at: datetime) -> list[Run]:
    root = Run(
        id=_ROOT,
        name="Renew expiring certificates",
        agent=_AGENT,
        status="completed",
        started_at=at,
        ended_at=at + timedelta(seconds=12),
        inputs={"request": "Renew any certificate that expires within 14 days"},
        outputs={"renewed": ["payments-gateway"]},
    )
    steps = (
        Run(
            id=_id(name),
            parent=_id(parent) if parent else _ROOT,
            name=name.replace("-", " ").capitalize(),
            agent=_AGENT,
            status="failed" if name in _ERRORS else "completed",
            error=_ERRORS.get(name),
            started_at=at + timedelta(seconds=began),
            ended_at=at + timedelta(seconds=ended),
        )
        for name, parent, began, ended in _STEPS
    )
    return [root, *steps]


def _id(step: str) -> str:
    return f"{_ROOT}.{step}"
