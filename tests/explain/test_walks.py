"""why and impact."""

import json
import random

import pytest

from quoth import InvalidInput, NotFound, Schema, Source, Statement
from quoth.explain import dot, impact, mermaid, why
from quoth.store import statements
from story import by, say


def names(result):
    return [(node.depth, node.claim.name) for node in result.nodes]


@pytest.fixture
def loop(make):
    """Evidence leads to an action, whose result is new evidence."""
    make("atom", "b")
    make("atom", "a", run="reading")
    make("fact", "owed", "a", "b")
    make("intent", "pay", "owed")
    make("effect", "paying", "pay")
    make("atom", "paid", source=Source(name="bank", text="ok", produced_by="paying"))
    make("fact", "aside", "b")


def test_why_goes_through_an_effects_result_to_the_intent_and_the_sources(repo, loop):
    found = why(repo.now(), "paid")
    assert names(found) == [(0, "paid"), (1, "paying"), (2, "pay"), (3, "owed"), (4, "a"), (4, "b")]
    assert [(source.name, source.evidence) for source in found.sources] == [
        ("bank", True),
        ("rules", False),
        ("doc-a", True),
        ("doc-b", True),
    ]
    assert found.runs == ("run", "reading")
    assert [(edge.rule, bool(edge.source)) for edge in found.edges] == [
        ("rule-paid", True),
        *((f"rule-{name}", False) for name in ("paying", "pay", "owed", "owed")),
    ]
    assert found.hidden.claims == 0


def test_depth_cuts_only_the_view_and_says_what_it_hid(repo, loop, cli):
    cut, whole = why(repo.now(), "paid", depth=2), why(repo.now(), "paid")
    assert cut.nodes == whole.nodes[:3]
    assert (cut.hidden.claims, cut.hidden.sources) == (3, 2)
    assert cut.hidden.behind == (repo.now().get("pay").id,)
    assert "Not shown: 3 claims and 2 sources" in cli("why", "paid", "--depth", 2).stdout
    derived = next(line for line in cli("why", "paid").stdout.splitlines() if " owed " in line)
    assert f"(run {repo.now().get('owed').provenance.run}" in derived
    assert "3 more not shown" in cli("why", "paid", "--depth", 2, "--format", "dot").stdout
    assert cli("why", "paid", "--json").rows == [json.loads(whole.model_dump_json())]


def test_impact_starts_from_a_claim_a_source_a_run_or_a_schema(repo, loop, cli):
    onward = [(1, "owed"), (2, "pay"), (3, "paying"), (4, "paid")]
    now = repo.now()
    for origin in ({"claim": "a"}, {"source": "doc-a"}, {"run": "reading"}):
        assert names(impact(now, **origin)) == [(0, "a"), *onward]
    assert impact(now, claim="b", depth=1).total == {"atom": 2, "fact": 2, "intent": 1, "effect": 1}
    repo.define(Schema(version="other", predicates={"p": {}}))
    repo.record(say("x", "p", name="x", rule="r", derived_from=["paid"]), by("d", "r", "other"))
    assert names(impact(repo.now(), schema_version="other")) == [(0, "x")]
    assert "6 claims (" in cli("impact", "--source", "doc-a").stdout
    cli("impact", "a", "--run", "reading", status=2)


def test_impact_of_a_run_includes_the_runs_under_it_and_no_system_claims(repo, make):
    with repo.run("outer"), repo.run("inner"):
        make("atom", "a", run="inner")
    make("fact", "f", "a")
    assert names(impact(repo.now(), run="outer")) == [(0, "a"), (1, "f")]


def test_a_digest_picks_one_version_of_a_source(repo, make):
    make("atom", "a", source=Source(name="doc", digest="1"))
    make("atom", "b", source=Source(name="doc", digest="12"))
    assert names(impact(repo.now(), source="doc")) == [(0, "a"), (0, "b")]
    assert names(impact(repo.now(), source="doc", digest="1")) == [(0, "a")]


def test_unknown_origins_are_refused(repo, loop):
    for origin in ("claim", "source", "run", "schema_version"):
        with pytest.raises(NotFound, match="nothing"):
            impact(repo.now(), **{origin: "nothing"})
    with pytest.raises(InvalidInput, match="exactly one"):
        impact(repo.now())
    with pytest.raises(InvalidInput, match="negative"):
        why(repo.now(), "a", depth=-1)


def test_answers_as_of_a_commit_do_not_move(repo, make, cli):
    make("atom", "a")
    commit = make("fact", "f", "a").commit
    before = why(repo.now(), "f"), impact(repo.now(), source="doc-a")
    make("fact", "later", "f", source="doc-a")
    repo.retract("a", by())
    then = repo.as_of(commit)
    assert (why(then, "f"), impact(then, source="doc-a")) == before
    assert why(repo.now(), "f").nodes[1].claim.status == "retracted"
    assert impact(repo.now(), claim="a").active == {"fact": 2}
    assert "later" not in cli("impact", "a", "--as-of", commit).stdout
    cli("why", "later", "--as-of", commit, status=1)


@pytest.mark.parametrize("seed", range(3))
def test_walks_agree_with_a_closure_worked_out_by_hand(repo, seed):
    choose, behind, facts, effects = random.Random(seed), {}, [], []

    def add(transaction, kind, inputs, source="shared", also=()):
        name = f"n{len(behind)}"
        behind[name] = {name}.union(*(behind[each] for each in (*inputs, *also)))
        transaction.record(
            say(name, "p", kind=kind, name=name, rule="r", derived_from=inputs), by(source)
        )
        return name

    with repo.transaction() as transaction:
        for number in range(20):
            inputs = choose.sample(facts, min(len(facts), choose.randrange(4)))
            if effects and choose.random() < 0.3:
                effect = choose.choice(effects)
                result = Source(name=f"result-{number}", produced_by=effect)
                facts.append(add(transaction, "atom", [], result, [effect]))
            elif choose.random() < 0.3:
                effects.append(add(transaction, "effect", [add(transaction, "intent", inputs)]))
            else:
                facts.append(add(transaction, "fact", inputs))
    now = repo.now()
    for name, expected in behind.items():
        assert {found for _, found in names(why(now, name))} == expected
        onward = {other for other in behind if name in behind[other]}
        assert {found for _, found in names(impact(now, claim=name))} == onward


def step(name, *inputs):
    return Statement(subject="s", predicate="p", key=name, name=name, rule="r", derived_from=inputs)


def test_a_ladder_of_60_diamonds_answers(repo, cli):
    with repo.transaction(by()) as transaction:
        transaction.record(step("top0"), by("ground"))
        for n in range(60):
            transaction.record(step(f"left{n}", f"top{n}"))
            transaction.record(step(f"right{n}", f"top{n}"))
            transaction.record(step(f"top{n + 1}", f"left{n}", f"right{n}"))
    found = why(repo.now(), "top60")
    assert (len(found.nodes), len(found.edges), found.nodes[-1].depth) == (181, 240, 120)
    assert len(impact(repo.now(), source="ground").nodes) == 181
    lines = cli("why", "top60").stdout.splitlines()
    assert sum(" by r" in line for line in lines) == 181
    assert max(map(len, lines)) < 100


def test_a_chain_too_deep_for_any_recursion_answers(repo):
    length = 5_000
    repo.record(step("n0"), by("ground"))
    repo.record_many((step(f"n{n + 1}", f"n{n}") for n in range(length)), by())
    back = why(repo.now(), f"n{length}", depth=2)
    assert (back.hidden.claims, back.hidden.sources) == (length - 2, 1)
    assert impact(repo.now(), source="ground", limit=1).total == {"fact": length + 1}


@pytest.mark.parametrize("name", ["why", "impact", "impact_source", "impact_run", "impact_schema"])
def test_each_walk_is_planned_as_one_breadth_first_search(driver, name):
    text, names = statements.sent(f"explain/{name}")
    plan = driver.execute_query(f"EXPLAIN {text}", given=dict.fromkeys(names))
    assert "VarLengthExpand(Pruning,BFS" in str(plan.summary.plan)


def test_users_text_stays_text_in_diagrams_and_terminals(repo, cli):
    nasty = 'x"]; <b>\\N\x1b[2J\n`#'
    claim = repo.record(say(nasty, "p", kind="atom", rule='a|"b'), by('d"oc'))
    found = why(repo.now(), claim.id)
    assert "x#34;#93;#59; #60;b#62;#92;N #91;2J #96;#35;" in mermaid(found)
    assert '-->|"a#124;#34;b"|' in mermaid(found)
    assert 'x\\"]; <b>\\\\N [2J `#' in dot(found)
    assert "\x1b" not in cli("why", claim.id).stdout
