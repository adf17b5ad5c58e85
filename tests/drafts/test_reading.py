"""A draft is read as if it were approved now, and no read without it sees any of it."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest

import quoth
from quoth import Correction, Schema, Source
from quoth.beliefs import add_alias, assess, beliefs, incoming, prefer, remove_alias, surroundings
from quoth.beliefs.comparing import held_differences
from quoth.drafts import approve_draft, reject_draft
from quoth.ledger import Load, discarding, load, reader_of
from quoth.query import conflicts, entity
from quoth.review import review
from quoth.views import derive, describe, moving, query
from quoth.views.home import Home
from quoth.views.named import establish, new_definition
from story import OPEN, by, say

SEEDS = range(int(os.environ.get("QUOTH_TEST_SEEDS", "2")))

WORLD = Schema(
    version="open",
    predicates={**OPEN.predicates, "owner": {"cardinality": "one", "fields": {"*": {}}}},
)
NAMES, SOURCES = "abc", ["s", "t"]
YEARS = [None] * 4 + [datetime(year, 1, 1, tzinfo=UTC) for year in (2010, 2020, 2100)]
RULES = [
    f"// rule: {name}\n// yields: fact {name}\n"
    f"MATCH {way} RETURN a.name AS subject, b.name AS object;"
    for name, way in {
        "near": "(a)-[:knows]->()-[:owner]->(b)",
        "owns": "(b)-[:owner]->(a)",
        "far": "(a)-[:owns]->(b)",
    }.items()
]
NODES = "MATCH (n) RETURN n.name, labels(n), n.cell, n.state"
# A node with nothing of its own is cited by any one of its links, so its receipts are not compared.
QUESTIONS = [
    "MATCH (a)-[r]->(b) RETURN a.name, type(r), b.name, r.confidence",
    "MATCH (n) WHERE n.cell IS NOT NULL OR n.state IS NOT NULL RETURN n.name, n.cell, n.state",
]


@pytest.fixture
def graph(repo):
    repo.define(WORLD)
    return repo


def told(claim):
    """A claim, without what differs between two graphs that were written alike."""
    by = claim.provenance
    said = claim.subject, claim.predicate, claim.object, claim.valid_from
    return repr((*said, claim.status, by.source, by.source_digest, by.extractor))


def believed(now):
    held = list(beliefs(now))
    ids = [id for each in held for it in (each, *each.rivals) for id in it.claims]
    claims = {claim.id: told(claim) for claim in reader_of(now).fetch(ids)}
    return [
        (
            each.model_dump(exclude={"claims", "rivals", "decision"}),
            [[claims[id] for id in it.claims] for it in (each, *each.rivals)],
        )
        for each in held
    ]


def unordered(rows):
    return [[sorted(it) if isinstance(it, list) else it for it in row] for row in rows]


def facts(now):
    """Every read that a draft overlays."""
    found = {"beliefs": believed(now), "describe": describe(now).nodes}
    found["nodes"] = sorted(unordered(query(now, NODES).rows), key=repr)
    for question in QUESTIONS:
        answer = query(now, question, why=True)
        behind = [sorted(told(answer.receipts[id]) for id in ids) for ids in answer.claims]
        rows = unordered(answer.rows)
        found[question] = sorted(zip(rows, behind, answer.disputed, strict=True), key=repr)
    found["conflicts"] = [(sorted(map(told, it.claims)), it.settled) for it in conflicts(now)]
    for name in NAMES:
        found[f"to {name}"] = [(it.subject, it.predicate) for it in incoming(now, name)]
        with suppress(quoth.NotFound):
            it = entity(now, name)
            roles = it.properties, it.incoming, it.withdrawn
            found[name] = [sorted((told(c), c.judged_wrong) for c in role) for role in roles]
    with suppress(quoth.NotFound):
        own = entity(now, "a").properties
        found["assessed"] = sorted((told(claim), assess(now, claim.id).reason) for claim in own)
    return found


def statement(random):
    predicate = random.choice(["knows", "owner", "owner", "cell", "state", "is-a"])
    object = random.randint(1, 3) if predicate in ("cell", "state") else random.choice(NAMES)
    fields = {} if predicate in ("state", "is-a") else {"confidence": random.choice([0.5, 0.9])}
    return say(
        random.choice(NAMES), predicate, object, fields=fields, valid_from=random.choice(YEARS)
    )


def some_claim(random, repo):
    now = repo.now()
    ids = [id for each in beliefs(now) for it in (each, *each.rivals) for id in it.claims]
    return random.choice(sorted(reader_of(now).fetch(ids), key=told)) if ids else None


def write(random, repo):
    """One of the writes that a draft takes."""
    what, claim = random.random(), some_claim(random, repo)
    source = Source(name=random.choice(SOURCES), digest=str(random.randint(1, 4)))
    if what < 0.4 or not claim:
        rows = (statement(Random(f"{source.name}{random.randint(1, 9)}")) for _ in range(7))
        rows = {(row.subject, row.predicate): row for row in rows}.values()
        options = Load(by(source), complete=True, version=source, max_retract="100%")
        load(repo, rows, options)
    elif what < 0.55:
        repo.record(statement(random), by("notes", extractor=random.choice("mn")))
    elif what < 0.75:
        text = "\n".join(rule for rule in RULES if random.random() < 0.8) or RULES[0]
        derive(repo, Source(name="rules", text=text), schema_version="open")
    elif what < 0.87 or claim.rule:
        repo.retract(claim.id, by("notes", agent="reviewer"), wrong=random.random() < 0.5)
    else:
        other = random.choice(NAMES) if isinstance(claim.object, str) else 7
        receipt = by(claim.provenance.source, agent="reviewer")
        if other != claim.object:
            repo.supersede(claim.id, Correction(object=other), receipt)


def decide(random, repo):
    what, claim = random.random(), some_claim(random, repo)
    verdict, names = random.choice(["wrong", "wrong", "right"]), random.sample(NAMES, 2)
    with suppress(quoth.Conflict, quoth.NotFound):
        if what < 0.3 and claim:
            review(repo, claim.id, verdict=verdict, reviewer="r", any_source=what < 0.1)
        elif what < 0.5 and claim and claim.provenance.source_digest:
            source, digest = claim.provenance.source, claim.provenance.source_digest
            review(repo, source=source, digest=digest, verdict=verdict, reviewer="r")
        elif what < 0.7:
            add_alias(repo, *names, source=random.choice([None, "s"]))
        elif what < 0.8:
            remove_alias(repo, names[0])
        else:
            prefer(repo, sources=random.sample(SOURCES, 2))


def play(seed, repo, *steps):
    random = Random(seed)
    for step in steps:
        step(random, repo)


@pytest.fixture
def twins(new_graph, seed):
    """Two graphs with the same random past."""
    pair = new_graph(), new_graph()
    for repo in pair:
        repo.define(WORLD)
        play(seed, repo, write, write, decide, write, write, decide, decide)
    return pair


@pytest.mark.parametrize("seed", SEEDS)
def test_a_draft_reads_as_the_same_writes_made_directly(twins, seed):
    graph, direct = twins
    before, draft = facts(graph.now()), graph.draft("next")
    for turn in range(2):
        for repo in (draft, direct):
            play(f"{seed}/{turn}", repo, write, write, write)
        assert facts(draft.now()) == (expected := facts(direct.now()))
    assert facts(graph.now()) == before
    if seed % 2:
        reject_draft(graph, "next")
    else:
        approve_draft(graph, "next")
    assert facts(graph.now()) == (before if seed % 2 else expected)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_dry_run_reads_as_the_same_decisions_made_directly(twins, seed):
    graph, direct = twins
    preview = discarding(graph)

    def sayings(held):
        return {(it.subject, it.predicate, it.object, it.valid_from, it.valid_to) for it in held}

    before = sayings(beliefs(graph.now()))
    for repo in (preview, direct):
        play(f"{seed}/later", repo, decide, decide, decide, write)
    assert facts(preview.now()) == facts(direct.now())
    found, after = list(held_differences(preview.now())), sayings(beliefs(direct.now()))
    assert sayings(it for each in found for it in each.gained) == after - before
    assert sayings(it for each in found for it in each.lost) == before - after


def test_a_new_quote_or_confidence_is_no_change_of_belief(graph):
    graph.record(say("a", "cell", 1), by())
    graph.record(say("b", "cell", 1), by())
    draft = graph.draft("next")
    draft.record(say("a", "cell", 1, quote="one", fields={"confidence": 0.5}), by())
    draft.record(say("b", "cell", 2), by())
    [([lost], [gained])] = held_differences(draft.now())
    assert (lost.subject, lost.object, gained.object) == ("b", 1, 2)


def test_a_drafted_version_lifts_a_withdrawal_and_a_draft_may_start_a_graph(graph, new_graph):
    def version(repo, digest):
        source = Source(name="table", digest=digest)
        options = Load(by(source), complete=True, version=source, schemas=[WORLD])
        load(repo, [say("a", "cell", 1), say("b", "cell", int(digest))], options)
        return query(repo.now(), "MATCH (n) RETURN n.name, n.cell ORDER BY n.name").rows

    version(graph, "1")
    review(graph, source="table", verdict="wrong", reviewer="r")
    for repo in (graph, new_graph()):
        assert version(repo.draft("next"), "2") == [["a", 1], ["b", 2]]
        assert list(beliefs(repo.now())) == []


def views(repo):
    return Home(reader_of(repo.now()).database, repo.graph).manifests()


def test_a_view_that_was_lent_to_a_draft_keeps_no_trace_of_it(graph, cypher):
    graph.record(say("a", "cell", 1), by())

    def live():
        asked = "MATCH (n:Secrit)-[:hiden]->({name: 'cypher'}) WHERE n.stat > 1 RETURN n"
        now = graph.now()
        return query(now, asked).hints, query(now, NODES).rows, describe(now).labels

    before, draft = live(), graph.draft("next")
    secrets = [say("a", "is-a", "Secret"), say("a", "hidden", "cipher"), say("a", "state", "x")]
    draft.record_many([*secrets, say("a", "cell", "text")], by())
    assert query(draft.now(), "MATCH (:Secret)-->(n) RETURN n.name").rows == [["cipher"]]
    assert len(views(graph)) == 1
    assert live() == before
    assert query(graph.now(), "MATCH (n) WHERE n.cell > 0 RETURN n.cell").rows == [[1]]
    shown = new_definition(draft, "shown").model_copy(update={"prefixed": True})
    label = establish(draft, shown, None, None).label
    assert [row["n.name"] for row in cypher(f"MATCH (n:{label}) RETURN n.name")] == ["a"]


def test_a_draft_moves_a_ready_view_until_one_of_its_own_costs_less(graph, monkeypatch):
    graph.record_many([say(f"s{n}", "cell", n) for n in range(50)], by())
    draft, rewritten = graph.draft("next"), []
    asked = "MATCH (n) RETURN count(n)"
    query(graph.now(), asked)
    beliefs_of = moving.beliefs_of

    def counting(gatherer, topics, **chosen):
        rewritten.extend(subject for subject, _ in topics)
        return beliefs_of(gatherer, topics, **chosen)

    monkeypatch.setattr(moving, "beliefs_of", counting)
    for count, name in enumerate("xy", 51):
        draft.record(say(name, "cell", 0), by())
        assert query(draft.now(), asked).rows == [[count]]
    assert (rewritten, len(views(graph))) == (["x", "y"], 1)
    for _ in range(3):
        rewritten.clear()
        assert [query(it.now(), asked).rows for it in (graph, draft)] == [[[50]], [[52]]]
    assert (rewritten, len(views(graph))) == ([], 2)


def test_a_drafted_period_begins_in_its_time(graph):
    draft = graph.draft("next")
    draft.record(say("a", "cell", 1, valid_from=YEARS[-1]), by())
    for moment, rows in [(None, []), (YEARS[-1], [[1]]), (None, [])]:
        answer = query(draft.now(), "MATCH (n) RETURN n.cell", valid_at=moment)
        assert answer.rows == rows and answer.valid_at


def test_a_context_follows_a_hubs_links_as_the_draft_leaves_them(graph, monkeypatch):
    monkeypatch.setattr(surroundings, "HUB", 3)
    graph.record_many([say("hub", "knows", name, name=name) for name in "uvwxyz"], by())
    graph.record(say("hub", "knows", "x"), by("wiki"))
    draft = graph.draft("next")
    draft.record(say("hub", "knows", "newcomer"), by())
    draft.retract("x", by())
    draft.retract("y", by())

    def known(repo):
        facts = repo.now().context("Does hub know newcomer, x or y?").facts
        return {it.object: len(it.citations) for it in facts if it.object not in "uvwz"}

    assert (known(graph), known(draft)) == ({"x": 2, "y": 1}, {"x": 1, "newcomer": 1})
