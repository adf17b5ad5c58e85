"""Erasure reaches what drafts hold, an export says that it does not, and an approval is undone."""

import io
import zlib

import pytest

import quoth
from quoth import Correction, Source
from quoth.api import OPERATIONS, pin
from quoth.archive import export_graph
from quoth.audit import audit
from quoth.ledger import shelf_of, writer_of
from quoth.ledger.write import cutting
from quoth.tokens.idempotency import Attempt
from story import OPEN, by, say, triples

SECRET = "zebra"
WHY = {"agent": "privacy", "reason": "request 17"}
NOTE = Source(name=f"{SECRET}.txt", text=f"The vault holds {SECRET}.")
READS = {
    "query": {"cypher": "MATCH (n) RETURN n.name", "why": True},
    "check": {"checks": Source(name="checks", text="// check: none\nMATCH (n) RETURN n.name")},
    "context": {"question": "What does the vault hold?"},
    "incoming": {"name": "gold"},
    "entity": {"name": "vault"},
    "entity_claims": {"name": "vault", "role": "property"},
    "get": {"id": "kept"},
    "assess": {"id": "kept"},
    **{name: {} for name in ("describe", "beliefs", "conflicts", "schemas")},
}


@pytest.fixture
def graph(repo):
    repo.define(OPEN)
    repo.record(say("vault", "holds", "gold"), by())
    return repo


@pytest.fixture
def stored(cypher):
    """All the text of the nodes that drafts have."""

    def stored():
        rows = cypher("MATCH (n:QuothDraft) WHERE n.key STARTS WITH $graph + '/' RETURN n{.*} AS n")
        nodes = [row["n"] for row in rows]
        return str(
            [(each, zlib.decompress(each["body"]) if "body" in each else "") for each in nodes]
        )

    return stored


def seen(graph):
    """What every read that takes a draft gives."""
    snapshot = pin(graph, draft="next")
    results = {name: getattr(snapshot, name)(**arguments) for name, arguments in READS.items()}
    return {name: str(list(it) if OPERATIONS[name].paging else it) for name, it in results.items()}


def test_every_read_through_a_draft_has_a_case():
    assert READS.keys() == {name for name, it in OPERATIONS.items() if it.reads and it.drafts}


@pytest.mark.parametrize("what", ["claim", "source", "entity"])
def test_what_only_a_draft_holds_is_erased_and_blocked(graph, stored, what):
    draft, cited = graph.draft("next"), by(NOTE if what == "source" else "doc")
    draft.record(say("vault", "holds", "tin", name="kept"), by())
    attempt = Attempt(graph, "", "key", b"request", "next")
    write = attempt.repo.draft("next").record
    attempt.once(lambda: write(say("vault", "holds", SECRET, name="it"), cited).model_dump_json())
    draft.record(say("zoo", "value", f"a {SECRET}", derived_from=["it"], rule="guess"), by())
    target = {what: {"claim": "it", "source": NOTE.name, "entity": SECRET}[what]}
    assert SECRET in seen(graph)["query"]
    reviewed = graph.get_draft("next").revision
    assert graph.erase(**target, **WHY, dry_run=True).drafts == {"next": 2}
    assert graph.get_draft("next").revision == reviewed

    done = graph.erase(**target, **WHY, block=True)

    assert (done.claims, done.drafts, done.remaining) == (0, {"next": 2}, 0)
    assert SECRET not in stored() + str(seen(graph))
    assert graph.get_draft("next").revision != reviewed
    with pytest.raises(quoth.Erased):
        draft.record(say("vault", "holds", SECRET), cited)
    graph.approve_draft("next")
    assert triples(graph.now()) == [("vault", "holds", "gold"), ("vault", "holds", "tin")]
    assert audit(graph.now()).ok


def test_a_file_that_was_loaded_into_a_draft_goes_with_its_notes(graph, stored, tmp_path):
    for name in (SECRET, "other"):
        (file := tmp_path / f"{name}.csv").write_text(f"name,size\n{name} one,1\n")
        graph.draft("next").load(file, key="name")
    assert graph.erase(source=f"{SECRET}.csv", **WHY).drafts == {"next": 1}
    assert SECRET not in stored()
    graph.approve_draft("next")
    assert {claim.subject for claim in graph.now().claims()} == {"vault", "other one"}


def test_a_drafts_correction_of_an_erased_claim_goes_and_a_mention_is_listed(graph, stored):
    old = graph.record(say("vault", "cell", SECRET), by())
    graph.draft("next").supersede(old.id, Correction(fields={"n": 1}), by())
    mention = graph.draft("other").record(say("zoo", "value", f"A {SECRET.upper()}."), by())
    done = graph.erase(claim=old.id, **WHY)
    assert done.drafts == {"next": 1}
    assert [(each.id, each.draft) for each in done.remnants] == [(mention.id, "other")]
    graph.erase(claim=mention.id, **WHY)
    assert SECRET not in stored().lower()


def test_a_draft_that_is_closing_holds_an_erasure_up_and_a_closed_one_is_swept(
    graph, stored, monkeypatch
):
    graph.draft("next").record(say("vault", "holds", SECRET), by())
    shelf = shelf_of(writer_of(graph))
    shelf.close(shelf.heads("next")[0], "approve-killed")
    head = graph.now().commit
    with pytest.raises(quoth.Conflict, match="being approved"):
        graph.erase(entity=SECRET, **WHY)
    assert graph.now().commit == head

    with monkeypatch.context() as killed:
        killed.setattr(type(shelf), "sweep", lambda *_: None)
        graph.approve_draft("next")
    assert SECRET in stored()
    assert graph.erase(entity=SECRET, **WHY).claims == 1
    assert SECRET not in stored()


def test_an_export_names_the_drafts_that_it_leaves_out(graph, cli, tmp_path):
    graph.draft("next").record(say("vault", "holds", SECRET), by())
    assert export_graph(graph.now(), file := io.BytesIO()).drafts == ("next",)
    assert SECRET.encode() not in file.getvalue()
    assert "leaves out the open drafts: next" in cli("export", tmp_path / "all.jsonl").stderr


def test_reverting_an_approval_undoes_its_commits_and_nothing_else_of_their_runs(
    graph, monkeypatch
):
    monkeypatch.setattr(cutting, "BATCH", 2)
    monkeypatch.setattr(cutting, "WHOLE", 2)
    # Every write here is in the same run.
    ended = [graph.record(say(name, "cell", 1), by()) for name in "abc"]
    before, draft = triples(graph.now()), graph.draft("next")
    draft.record(say("a", "cell", 2), by())
    draft.record(say("a", "cell", 3), by())
    draft.retract(ended[1].id, by())
    draft.retract(ended[2].id, by(agent="bot"), wrong=True)
    draft.record(say("d", "cell", 1), by())
    done = graph.approve_draft("next")
    assert done.commit > ended[-1].commit + 1
    graph.record(say("e", "cell", 1), by())

    now = graph.now()
    brought = [
        (each.outcome, (each.after or each.before).subject) for each in now.run_changes(done.run)
    ]
    assert sorted(brought) == [
        ("created", "d"),
        *[("retracted", name) for name in "bc"],
        *[("superseded", "a")] * 2,
    ]
    (step,) = now.run_tree(done.run)
    assert (step.attested, step.superseded, step.retracted, step.agent) == (3, 2, 2, None)

    undone = graph.revert_run(done.run)

    assert triples(graph.now()) == sorted([*before, ("e", "cell", 1)], key=repr)
    assert [each.reason for each in undone.left] == ["only a later verdict lifts a verdict"]
    again = graph.revert_run(done.run)
    assert (again.restored, again.retracted) == (0, 0)
