"""What users stored with a release opens, whole, in every later one."""

import io
from datetime import UTC, datetime
from pathlib import Path

import pytest

import quoth
from quoth import trace, usage
from quoth.archive import export_graph, import_graph
from quoth.audit import audit
from quoth.explain import why
from quoth.graphs import drop_graph, open_graph
from quoth.review import last_confirmed, reviews
from quoth.search import search
from specimen import bookkeeping, table
from story import CAUSE, SECOND, by, say

SAVED = Path(__file__).with_name("format-1")
HEAD = (SAVED / "head.txt").read_text().strip()


@pytest.fixture(params=["export", "dump"])
def saved(request, repo, cypher):
    if request.param == "export":
        import_graph(repo, SAVED / "export.jsonl", expect=HEAD)
        yield repo
    else:
        # A dump holds the graph's name in its keys.
        cypher((SAVED / "dump.cypher").read_text(encoding="utf-8"))
        yield open_graph(repo, SAVED.name)
        drop_graph(repo, SAVED.name)


def cells(snapshot):
    return {claim.subject: repr(claim.object) for claim in snapshot.claims(predicate="cell")}


def test_format_1_gives_its_known_answers_and_takes_new_writes(saved):
    now, again = saved.now(), io.BytesIO()
    assert audit(now, expect=HEAD).ok
    export_graph(now, again)
    assert again.getvalue() == (SAVED / "export.jsonl").read_bytes()

    january = saved.as_of(datetime(2020, 1, 15, tzinfo=UTC))
    assert cells(january) == {"a": "1", "b": "1.0", "c": "'1'"}
    assert cells(now) == {"a": "1", "b": "2", "d": "[None, {'é': True}]"}
    assert last_confirmed(now, next(january.claims(subject="a")).id).run == "february"
    cause = next(now.claims(subject="checkout-api"))
    assert [claim.fields for claim in now.history(cause.id)] == [{}, {"confidence": 0.9}]
    assert len(now.get("merged").supersedes) == 2
    assert now.get("met").quote_match == "exact"
    seen = next(now.claims(predicate="value"))
    assert seen.object == 2**70
    assert {node.claim.kind for node in why(now, seen.id).nodes} == {"fact", "effect", "intent"}
    assert sum(claim.erased for claim in now.claims(status="retracted")) == 2
    task = next(now.claims(subject="pinned"))
    assert [review.verdict for review in reviews(now, task.id)] == ["right"]
    assert [use.outcome for use in usage.lineage(now, work="pinned").uses] == ["success"]
    assert [step.id for step in trace.tree(now, "parent")] == ["parent", "child"]
    assert trace.get_run(now, "pinned").status == "completed"
    assert search(now, "expired").hits[0].id == cause.id

    # Slots, fingerprints, blocks and quoth's own schemas still mean what they did.
    assert saved.record(CAUSE.with_fields(confidence=0.9), SECOND) == cause
    assert saved.record(now.get("met").statement, now.get("met").provenance) == now.get("met")
    assert saved.record(say("pinned", "state", "done"), by("other")).supersedes == (task.id,)
    report = table(saved, "march", a=1, b=3)
    assert (report.unchanged, report.superseded, report.retracted) == (1, 1, 1)
    with pytest.raises(quoth.Erased):
        saved.record(say("pinned-secret", "p"), by())
    bookkeeping(saved, "later")
    assert audit(saved.now(), expect=HEAD).ok
