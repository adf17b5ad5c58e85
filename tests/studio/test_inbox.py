"""The inbox's own rules. No browser is needed."""

from quoth import Schema, inbox
from story import OPEN, by, say


def test_the_loser_of_a_settled_conflict_does_not_wait_as_stale(repo):
    repo.define(OPEN)
    winner = repo.record(say("api", "cell", 1), by("a"))
    repo.record(say("api", "cell", 2), by("b"))
    repo.record(say("db", "cell", 3), by("b"))
    repo.define(Schema(version="later", extends="open", predicates={"size": {}}))
    repo.review(winner.id, verdict="right", reviewer="audit")
    items, _ = inbox.items(repo.now(), "stale")
    assert [item.stale.claim.object for item in items if not item.done] == [3]
