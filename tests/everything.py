"""A graph that uses every kind of node, property and link."""

from datetime import UTC, datetime

from quoth import Source
from quoth.erase import erase
from story import OPEN, by, say, tell


def fill(repo):
    tell(repo)
    repo.define(OPEN)
    text = Source(name="memo", text="Web met Api.", uri="urn:memo")
    full = by(text, run="child", agent="bot", extractor="x", reason="because")
    with repo.run("parent"), repo.run("child"):
        met = say(
            *("Web", "met", "Api"),
            fields={"weight": 1.0, "tags": ["é", None]},
            valid_from=datetime(2020, 1, 1, tzinfo=UTC),
            valid_to=datetime(2021, 1, 1, 0, 0, 0, 120, tzinfo=UTC),
            quote="Web met",
            span=(0, 7),
            key="k",
            name="met",
        )
        repo.record(met, full)
    intent = repo.record(say("do", "it", kind="intent", rule="r", derived_from=["met"]), by())
    effect = repo.record(say("did", "it", kind="effect", rule="r", derived_from=[intent.id]), by())
    seen = repo.record(
        say("x" * 300, "value", 2**70), by(Source(name="out", produced_by=effect.id))
    )
    repo.retract(seen.id, by())
    repo.revert(seen.id, by())
    repo.record(say("Job", "hid", "a secret"), by("leak", reason="private"))
    erase(repo, source="leak", agent="officer", reason="asked")
