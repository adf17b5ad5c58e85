"""A graph with decisions, rules, extractions, views and tokens means the same in every release.

`scripts/pin_beliefs.py` saved `beliefs-1`.
"""

import json
from importlib import import_module
from pathlib import Path

import pytest

from quoth import Provenance, Source, beliefs, tokens, trace, usage, views
from quoth.archive import import_graph
from quoth.audit import audit
from quoth.extract import extract
from quoth.format.built_in import PREDICATES, built_in
from quoth.query import source
from quoth.tokens.idempotency import AlreadyApplied, Attempt
from quoth.tokens.register import Register
from story import say

FOLDER = Path(__file__).with_name("beliefs-1")
SAVED = json.loads((FOLDER / "saved.json").read_text())


@pytest.fixture
def saved(repo):
    import_graph(repo, FOLDER / "export.jsonl", expect=SAVED["head"])
    return repo


def held(snapshot, subject, predicate):
    found = beliefs.beliefs(snapshot, subject=subject, predicate=predicate)
    return [belief.object for belief in found]


def saying(belief):
    return belief["subject"], belief["predicate"], str(belief["object"])


def test_it_audits_and_gives_its_saved_beliefs_and_answers(saved):
    assert audit(saved.now(), expect=SAVED["head"]).ok
    [misspelled] = saved.now().claims(object="ridley scott")
    [alias] = saved.now().claims(kind="system", subject="ridley scott")
    for then in SAVED["answers"]:
        snapshot, keys = saved.as_of(then["commit"]), set(then["beliefs"][0])
        found = [each.model_dump(mode="json", include=keys) for each in beliefs.beliefs(snapshot)]
        assert sorted(found, key=saying) == sorted(then["beliefs"], key=saying)
        for cypher, lines in then["questions"].items():
            answer = views.query(snapshot, cypher, why=True, valid_at="any")
            for line, was in zip(answer.lines(), lines, strict=True):
                # The saved rows lack the alias by which "ridley scott" is "Ridley Scott".
                is_aliased = was["commit"] > alias.commit and misspelled.id in was["claims"]
                needed = was | {"claims": sorted(was["claims"] + [alias.id] * is_aliased)}
                # Claims come as Neo4j matched them, which depends on where it put the nodes.
                line["claims"].sort()
                assert {key: line[key] for key in was} == needed


def test_its_decisions_still_hold_and_can_be_changed(saved):
    now = saved.now()
    assert {(each.name, each.source) for each in beliefs.aliases(now)} == {
        ("ridley scott", None),
        ("Paris", "iliad"),
    }
    assert [set(each.names) for each in beliefs.distinctions(now)] == [{"Alien", "Aliens"}]
    assert {each.order for each in beliefs.preferences(now)} == {("wiki", "blog"), ("careful",)}
    assert held(now, "Alien", "director") == ["Ridley Scott"]
    assert held(now, "Alien", "year") == [1979]
    assert held(now, "Paris", "is-a") == ["City"]
    assert [use.entry.title for use in usage.lineage(now, work="essay").uses] == ["wiki"]

    later = Provenance(source="blog", run="later", schema_version="films/2")
    saved.record(say("Aliens", "set-in", "Earth"), later)
    saved.record(
        say("Aliens", "director", "Ridley Scott"), later.model_copy(update={"source": "new"})
    )
    beliefs.prefer(saved, sources=["blog"], predicate="year")
    beliefs.remove_alias(saved, "Paris", source="iliad")
    now = saved.now()
    assert held(now, "Aliens", "set-in") == held(now, "Aliens", "director") == []
    assert held(now, "Alien", "year") == [1980]
    assert sorted(held(now, "Paris", "is-a")) == ["City", "Prince"]
    assert audit(now, expect=SAVED["head"]).ok


def test_what_it_extracted_derived_and_was_sent_is_not_done_again(saved, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    now, read = saved.now(), import_module("saved_reader").read
    note = Source(name="notes/alien", text="Sigourney Weaver stars in Alien.")
    report = extract(saved, [note], source="notes", schema_version="films/2", function=read)
    assert (report.up_to_date, report.calls, report.gone) == (1, 0, 0)
    rules = Source(name="rules.cypher", text=source(now, name="rules.cypher").text)
    assert [(each.unchanged, each.created) for each in views.derive(saved, rules)] == [(1, 0)]
    with pytest.raises(AlreadyApplied):
        Attempt(saved, "bot", "first-key", b"request").earlier()
    assert [each.name for each in trace.get_run(now, "essay").authorised_by] == ["bot"]


def test_its_named_view_is_built_again_at_its_commit(saved, cypher):
    cypher((FOLDER / "view.cypher").read_text().replace(FOLDER.name, saved.graph))
    view = views.sync_view(saved, "before")
    assert view.commit == view.as_of == SAVED["answers"][0]["commit"]
    found = cypher(f"MATCH (:`{view.label}` {{name: 'Alien'}})-[:director]->(d) RETURN d.name")
    assert found == [{"d.name": "ridley scott"}]


def test_its_tokens_are_known_by_their_secrets(repo, monkeypatch):
    monkeypatch.setattr("quoth.tokens.values.GRAPH", repo.graph)
    import_graph(repo, FOLDER / "tokens.jsonl", expect=SAVED["tokens_head"])
    bot, old = (Register(repo).find(SAVED["secrets"][name]) for name in ("bot", "old"))
    assert (bot.status, bot.role, bot.graphs) == ("active", "write", (FOLDER.name,))
    assert (old.status, old.revoked_by) == ("revoked", "admin")
    assert tokens.revoke_token(repo, "bot").status == "revoked"


def test_quoths_own_schemas_are_as_the_saved_graphs_store_them():
    files = FOLDER.parent.glob("*/*.jsonl")
    lines = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    stored = {
        json.loads(text)["version"]: text for each in lines for text in each.get("schemas", ())
    }
    own = stored.keys() & PREDICATES.keys()
    assert {version: built_in(version).definition for version in own} == {v: stored[v] for v in own}
    # A new one needs a saved graph that uses it.
    assert PREDICATES.keys() - own == {"quoth/scratch/1", "quoth/fixture/1"}
