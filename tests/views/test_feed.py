"""A copy that applies the feed equals the graph."""

import json
import threading
from contextlib import suppress
from random import Random

import httpx2
import pytest
import uvicorn

import quoth
from manual import follow, python_of
from quoth.erase import erase
from quoth.graphs import drop_graph
from quoth_server.rest import create_app
from quoth_server.rest.listening import listen
from story import OPEN, by, say, tell

TOKEN = "a-token-for-the-feed"


class Mirror:
    """Keeps every claim that it has been given, as an archive would, and which are active."""

    def __init__(self):
        self.commit, self.kept, self.active = 0, {}, set()

    def apply(self, update):
        assert update.commit == self.commit + 1
        self.commit = update.commit
        self.kept.update((claim.id, claim) for claim in update.started)
        self.active.update(claim.id for claim in update.started)
        for id in update.ended:
            self.active.remove(id)
        for id in update.erased:
            self.kept.pop(id, None)


def change(repo, random):
    def statement():
        predicate = random.choice(["knows", "cell", "state"])
        kind = random.choice(["fact", "fact", "atom"])
        derived = {"kind": kind, "rule": "r"} if kind == "atom" else {}
        return say(random.choice("abc"), predicate, random.choice("xyz"), **derived)

    def twice():
        with repo.transaction(receipt) as transaction:
            for value in random.sample("xyz", 2):
                transaction.record(say("a", "cell", value))

    receipt = by(random.choice(["one", "two"]))
    id = random.choice([claim.id for claim in repo.now().claims(status=None)] or ["none"])
    actions = [
        *[lambda: repo.record(statement(), receipt)] * 4,
        lambda: repo.record_many([statement(), statement()], receipt, complete=True),
        lambda: repo.supersede(id, statement(), receipt),
        lambda: repo.retract(id, receipt),
        lambda: repo.revert(id, receipt),
        lambda: erase(repo, claim=id, agent="desk", reason="asked"),
        twice,
    ]
    with suppress(quoth.Conflict, quoth.NotFound, quoth.InvalidInput):
        random.choice(actions)()


@pytest.mark.parametrize("seed", range(2))
def test_a_mirror_equals_the_graph(repo, seed, monkeypatch):
    monkeypatch.setattr("quoth.ledger.read.feed._COMMITS_AT_ONCE", 7)
    random, mirror = Random(seed), Mirror()
    repo.define(OPEN)
    for _ in range(8):
        for _ in range(4):
            change(repo, random)
        for update in repo.feed(mirror.commit, kind=None):
            mirror.apply(update)
        now = repo.now()
        assert mirror.commit == now.commit
        assert {mirror.kept[id] for id in mirror.active} == set(now.claims(kind=None))
        erased = {claim.id for claim in now.claims(kind=None, status=None) if claim.erased}
        assert all(mirror.kept[id].erased for id in erased & mirror.kept.keys())
    assert erased

    late = Mirror()
    for update in repo.feed():
        late.apply(update)
        assert {late.kept[id] for id in late.active} == set(repo.as_of(update.commit).claims())
    assert late.commit == now.commit > 20


def test_a_follower_waits_for_the_next_commit(repo):
    tell(repo)
    updates = iter(repo.feed(repo.now().commit, follow=True))
    writer = threading.Timer(0.1, repo.define, [OPEN])
    writer.start()
    assert next(updates).started == ()
    writer.join()
    claim = repo.record(say("a", "knows", "b"), by())
    assert next(updates).started == (claim,)


@pytest.mark.parametrize("commits", [1, 8])
def test_a_feed_does_not_run_on_into_another_graph_of_the_same_name(repo, commits):
    tell(repo)
    feed = repo.feed()
    assert len(list(feed)) == 4
    drop_graph(repo, repo.graph)
    repo.define(OPEN)
    for number in range(commits):
        repo.record(say("a", "cell", number), by())
    with pytest.raises(quoth.Conflict, match="dropped after the feed reached commit 4"):
        list(feed)


def test_a_place_that_the_graph_has_not_reached_is_refused(repo, cli):
    tell(repo)
    assert "no commit 9; its last is 4" in cli("feed", "--after", 9, status=1).stderr
    assert "comes after commit 2" in cli("feed", "--after", 3, "--as-of", 2, status=1).stderr
    with pytest.raises(quoth.InvalidInput, match="not both"):
        repo.feed(as_of=2, follow=True)


def test_the_command_gives_a_line_for_each_commit(repo, cli):
    first, second = tell(repo)
    rows = cli("feed", "--after", 2, "--json").rows
    told = [(r["commit"], [c["id"] for c in r["started"]], r["ended"], r["erased"]) for r in rows]
    assert told == [(3, [first.id], [], []), (4, [second.id], [first.id], [])]
    assert rows[0]["started"][0]["status"] == "active"


@pytest.fixture(scope="module")
def http(new_graph):
    """A real server, since a test client would wait for the end of the stream."""
    server = uvicorn.Server(uvicorn.Config(create_app(new_graph(), token=TOKEN), log_level="error"))
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with httpx2.Client(base_url=url, headers=headers, timeout=30, trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join()


def events(response):
    event = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            event[name] = json.loads(value) if name == "data" else value
        elif "data" in event:
            yield event
            event = {}


def test_events_resume_follow_and_end_with_the_reason(repo, http):
    first, second = tell(repo)
    asked = {"graph": repo.graph, "after": 1}
    assert [event["id"] for event in events(http.get("feed", params=asked))] == ["2", "3", "4"]
    assert http.get("feed", params={**asked, "after": 9}).json()["code"] == "not_found"

    resumed = {"params": {**asked, "follow": True}, "headers": {"Last-Event-ID": "3"}}
    with http.stream("GET", "feed", **resumed) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        stream = events(response)
        assert next(stream)["data"]["ended"] == [first.id]
        repo.retract(second.id, by(schema_version="v2"))
        assert next(stream)["data"]["ended"] == [second.id]
        drop_graph(repo, repo.graph)
        (last,) = stream
    assert (last["event"], last["data"]["code"]) == ("error", "conflict")


def test_the_page_prints_what_it_says(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("views.md#the-feed", cli) == 4
    code = python_of("views.md#the-feed")
    exec(code, names := {})
    assert [claim.object for claim in names["copy"].values()] == ["checkout-api", "Payments"]
