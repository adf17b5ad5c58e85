"""Each graph that a release saved takes new loads and drafts, and its past stays as it was."""

import re
from pathlib import Path

import pytest

from quoth import Correction, Provenance
from quoth.archive import import_graph
from quoth.audit import audit

EXPORTS = sorted(Path(__file__).parent.glob("*/export.jsonl"))


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.parent.name)
def test_a_saved_graph_takes_a_draft_and_then_a_load(export, repo, tmp_path):
    head = import_graph(repo, export).head
    before, table = repo.now(), tmp_path / "crates.csv"
    believed = list(before.beliefs())
    texts = (each for each in believed if each.kind == "fact" and isinstance(each.object, str))
    old = next(each for each in texts if not re.match(r"\d{4}-", each.object))

    draft = repo.draft("next")
    table.write_text("crate,tonnes\nc1,10\nc2,9\n")
    draft.load(table, key="crate")
    mended = draft.supersede(old.claims[0], Correction(object="mended"), Provenance(run="edit"))
    assert repo.now().commit == before.commit
    shown = [(each.subject, each.predicate, each.object) for each in draft.now().beliefs()]
    repo.approve_draft("next")
    assert [(each.subject, each.predicate, each.object) for each in repo.now().beliefs()] == shown
    assert repo.now().get(mended.id).supersedes == old.claims[:1]

    table.write_text("crate,tonnes\nc1,10\nc2,11\n")
    [report] = repo.load(table, key="crate")
    assert (report.unchanged, report.superseded, report.created) == (3, 1, 0)
    assert [each.object for each in repo.now().beliefs(predicate="tonnes")] == [10, 11]
    assert list(repo.as_of(before.commit).beliefs()) == believed
    assert audit(repo.now(), expect=head).ok
