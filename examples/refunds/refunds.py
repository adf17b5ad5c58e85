"""A refund desk: an agent with four sub-agents. One of its mappers has a fault.

Run it to handle one customer's email, and follow README.md to find and fix the fault.
"""

import re

import quoth
from quoth import Provenance, Schema, Source, Statement
from quoth.explain import attempts

SCHEMA = Schema(version="refunds/1", predicates={"*": {"cardinality": "one", "object": {}}})
RULES = Provenance(source=Source(name="refund-rules", digest="1"), schema_version=SCHEMA.version)

INBOX = [
    Source(
        name="email/1042",
        text="Hello,\nI sent back the kettle from order 1042.\nPlease refund 42,50 EUR.\n",
    ),
    Source(name="warehouse/1042", text="order: 1042\nreturned: yes\n"),
]


def parse_amount(text):
    """The mapper for amounts. It takes every comma for a thousands separator."""
    return float(text.replace(",", ""))


def is_owed(returned):
    """The rule for facts: a refund is owed once the goods are back."""
    return returned


def is_approved(amount):
    """The decision rule: the desk approves refunds up to a limit."""
    return amount <= 5000


def may_pay(amount):
    """The executor's authority: it may pay this much with no person's signature."""
    return amount <= 10_000


def pay(order, amount):
    """Stands in for a payment service."""
    return f"{order}: paid {amount:.2f} EUR"


def process(repo, sources):
    """The pipeline, and what `quoth fixture verify` calls."""
    repo.define(SCHEMA)
    by_name = {source.name: source for source in sources}
    for email in (source for source in sources if source.name.startswith("email/")):
        number = email.name.removeprefix("email/")
        with repo.run(name="handle a refund", agent="desk", inputs={"request": email.text}) as run:
            with repo.run(name="read the evidence", agent="reader"):
                asked, returned = read(
                    repo, f"order {number}", email, by_name[f"warehouse/{number}"]
                )
            with repo.run(name="assess the claim", agent="assessor"):
                owed = assess(repo, asked, returned)
            with repo.run(name="decide what to do", agent="approver"):
                intent = owed and decide(repo, owed)
            with repo.run(name="pay", agent="payer") as payer:
                refunded = intent and execute(repo, payer, intent)
            run.outputs = {"refunded": refunded and refunded.object}


def read(repo, order, email, warehouse):
    asked = re.search(r"refund ([\d.,]+) EUR", email.text)
    returned = re.search(r"returned: (yes|no)", warehouse.text)
    return (
        atom(repo, email, asked[0], order, "asks-for", parse_amount(asked[1]), "parse-amount"),
        atom(repo, warehouse, returned[0], order, "returned", returned[1] == "yes", "parse-return"),
    )


def assess(repo, asked, returned):
    candidate = derive(repo, "candidate", "is-owed", asked.object, "take-the-request", asked)
    accepted = is_owed(returned.object)
    decision = derive(repo, "decision", "accepted", accepted, "goods-are-back", candidate, returned)
    if accepted:
        return derive(repo, "fact", "is-owed", asked.object, "accept", candidate, decision)
    return None


def decide(repo, owed):
    proposal = derive(repo, "proposal", "refund", owed.object, "refund-what-is-owed", owed)
    approved = is_approved(owed.object)
    decision = derive(repo, "decision", "approved", approved, "approval-limit", proposal)
    if approved:
        return derive(repo, "intent", "refund", owed.object, "commit", proposal, decision)
    return None


def execute(repo, run, intent):
    if attempts(repo.now(), intent.id):
        return None
    order, amount = intent.subject, intent.object
    gate = derive(repo, "gate", "may-pay", may_pay(amount), "payment-authority", intent)
    if not gate.object:
        return None
    # Recorded before paying: after a crash, the attempt is on record and nobody pays twice.
    effect = derive(repo, "effect", "payment", amount, "payment-authority", intent, gate)
    request = {"order": order, "amount": amount}
    result = run.called(
        "payments", request=request, response=pay(order, amount), produced_by=effect.id
    )
    said = re.search(r"paid ([\d.]+) EUR", result.text)
    paid = atom(repo, result, said[0], order, "paid", float(said[1]), "parse-payment")
    return derive(repo, "fact", "refunded", paid.object, "trust-the-bank", paid)


def atom(repo, source, quote, subject, predicate, object, mapper):
    statement = Statement(
        kind="atom", subject=subject, predicate=predicate, object=object, quote=quote, rule=mapper
    )
    return repo.record(statement, Provenance(source=source, schema_version=SCHEMA.version))


def derive(repo, kind, predicate, object, rule, *inputs):
    statement = Statement(
        kind=kind,
        subject=inputs[0].subject,
        predicate=predicate,
        object=object,
        rule=rule,
        derived_from=[claim.id for claim in inputs],
    )
    return repo.record(statement, RULES)


if __name__ == "__main__":
    with quoth.connect() as repo:
        process(repo, INBOX)
        for claim in repo.now().claims(predicate="refunded"):
            print(claim.id, claim.subject, "was refunded", claim.object, "EUR")
