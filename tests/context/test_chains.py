"""A question that describes a chain of relations gets the whole of the current chain."""

import random

import pytest

from quoth import Schema
from quoth.context import context
from story import by, say

QUESTIONS = 60
KINDS = ("service", "team", "person", "office", "city", "vendor")
RELATIONS = {
    "owned-by": ("service", "team", "the team that owns {}"),
    "depends-on": ("service", "service", "the service that {} depends on"),
    "supplied-by": ("service", "vendor", "the supplier of {}"),
    "managed-by": ("team", "person", "the manager of {}"),
    "based-in": ("team", "office", "the office where {} is based"),
    "reports-to": ("person", "person", "the boss of {}"),
    "works-at": ("person", "office", "the place where {} works"),
    "lives-in": ("person", "city", "the town where {} lives"),
    "located-in": ("office", "city", "the location of {}"),
    "run-by": ("office", "person", "whoever runs {}"),
    "governed-by": ("city", "person", "the governor of {}"),
    "founded-by": ("vendor", "person", "the founder of {}"),
}
"""Each is described in another form of its words, or, as reports-to is, with none of them."""


@pytest.fixture(scope="module")
def company(new_graph):
    """A graph of a thousand facts, two in five of them superseded, and the ones that hold."""
    chance, repo = random.Random(1), new_graph()
    repo.define(Schema(version="open", predicates={"*": {"cardinality": "one"}}))
    sounds = [a + b for a in "bdfgklmnprstvz" for b in "aiou"]
    names = {
        kind: sorted({"".join(chance.choices(sounds, k=4)).title() for _ in range(50)})
        for kind in KINDS
    }
    slots = [(name, p) for p, (kind, _, _) in RELATIONS.items() for name in names[kind]]
    holds = {}
    for some in (slots, chance.sample(slots, 400)):
        holds |= {(name, p): chance.choice(names[RELATIONS[p][1]]) for name, p in some}
        repo.record_many([say(*slot, object) for slot, object in holds.items()], by())
    return repo.now(), names, holds


def chains(names, holds, chance):
    while True:
        kind = chance.choice(KINDS)
        said = at = chance.choice(names[kind])
        chain = []
        for _ in range(4):
            predicate = chance.choice([p for p, each in RELATIONS.items() if each[0] == kind])
            _, kind, words = RELATIONS[predicate]
            chain.append((at, predicate, at := holds[at, predicate]))
            said = words.format(said)
        yield f"What is {said}?", set(chain)


@pytest.mark.slow
def test_nine_chains_in_ten_are_whole_among_the_first_twenty_facts(company):
    (now, names, holds), whole = company, 0
    asked = chains(names, holds, random.Random(7))
    for _ in range(QUESTIONS):
        question, chain = next(asked)
        facts = [(f.subject, f.predicate, f.object) for f in context(now, question).facts]
        assert all(holds[subject, predicate] == object for subject, predicate, object in facts)
        whole += chain <= set(facts[:20])
    print(f"{whole} of {QUESTIONS}")
    assert whole >= 0.9 * QUESTIONS
