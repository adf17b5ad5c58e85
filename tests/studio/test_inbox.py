"""The inbox's own rules, and a source's own undo. No browser is needed."""

from quoth import Correction, Provenance, Schema, inbox
from story import OPEN, by, say, triples


def test_a_wrong_sources_undo_spares_corrections_and_other_sources_and_clears_it(repo):
    repo.define(OPEN)
    misread = repo.record(say("api", "cell", 1), by("bad"))
    repo.record(say("db", "cell", 2), by("bad"))
    repo.record(say("web", "cell", 3), by("good"))
    repo.review(source="bad", verdict="wrong", reviewer="audit")
    repo.supersede(misread.id, Correction(object=10), Provenance(run="mend"))

    (item,), _ = inbox.items(repo.now(), "wrong")
    repo.revert_run(item.run, source=item.source.name)
    assert triples(repo.now()) == [("api", "cell", 10), ("web", "cell", 3)]
    assert inbox.items(repo.now(), "wrong") == ([], True)
    assert repo.now().get_run("run").reverted_by is None


def test_the_loser_of_a_settled_conflict_does_not_wait_as_stale(repo):
    repo.define(OPEN)
    winner = repo.record(say("api", "cell", 1), by("a"))
    repo.record(say("api", "cell", 2), by("b"))
    repo.record(say("db", "cell", 3), by("b"))
    repo.define(Schema(version="later", extends="open", predicates={"size": {}}))
    repo.review(winner.id, verdict="right", reviewer="audit")
    items, _ = inbox.items(repo.now(), "stale")
    assert [item.stale.claim.object for item in items if not item.done] == [3]
