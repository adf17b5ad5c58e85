"""Fills a graph with every feature. `scripts/pin_format.py` saves one for each format version."""

from datetime import UTC, datetime

from everything import fill
from quoth import Source, usage
from quoth.erase import erase
from quoth.review import review
from quoth.trace import scratch
from quoth.undo import revert_run
from story import OPEN, by, say


def table(repo, run, at=None, **cells):
    rows = [say(subject, "cell", value) for subject, value in cells.items()]
    version = Source(name="table", digest=run)
    return repo.record_many(rows, by(version, run), complete=True, at=at)


def bookkeeping(repo, name):
    """Write under each of quoth's own schemas."""
    contract = {"type": "object", "required": ["done"]}
    with repo.run(name, agent="bot", inputs={"ask": "why?"}, contract=contract) as run:
        claim = repo.record(say(name, "state", "open"), by(run=None))
        run.consulted(claim)
        run.called("weather", request={"city": name}, response="rain")
        with scratch(repo):
            run.outputs = {"done": True}
        review(repo, claim.id, verdict="right", reviewer="on-call", note="checked")
        usage.record_retrieval(repo, "open tasks", claims=[claim.id], work=name)
        usage.record_use(repo, name, claims=[claim.id], document="plan.md")
        usage.record_outcome(repo, name, "success")
    repo.record(say(f"{name}-secret", "p"), by())
    erase(repo, entity=f"{name}-secret", agent="privacy-desk", reason="asked", block=True)


def build(repo):
    repo.define(OPEN)
    table(repo, "january", datetime(2020, 1, 1, tzinfo=UTC), a=1, b=1.0, c="1")
    table(repo, "february", datetime(2020, 2, 1, tzinfo=UTC), a=1, b=2, d=[None, {"é": True}])
    table(repo, "bad", a=0)
    revert_run(repo, "bad")
    parts = [repo.record(say(name, "is", "part"), by()).id for name in ("left", "right")]
    repo.supersede(parts, say("whole", "is", "merged", name="merged"), by())
    fill(repo)
    bookkeeping(repo, "pinned")
