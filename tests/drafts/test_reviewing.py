"""The review of a draft, and the checks that it must pass."""

import json
import tarfile
from collections import Counter
from datetime import UTC, datetime

import pytest
from fastapi.testclient import TestClient

from manual import follow, python_of
from quoth import Conflict, Correction, Provenance, Row, Schema, Source
from quoth.drafts import NotApprovable, approving
from quoth_server.rest import create_app
from story import OPEN, by, say

CHECKS = """// check: owned
MATCH (s:Service) WHERE NOT (s)-[:owner]->() RETURN s.name;
// watch: owners
MATCH (s)-[:owner]->(t) RETURN s.name, t.name;
"""


@pytest.fixture
def graph(repo):
    """The service `old` fails the check already."""
    repo.define(OPEN)
    said = [say(name, "is-a", "Service") for name in ("web", "api", "old")]
    said += [say(name, "owner", "red", name=name) for name in ("web", "api")]
    repo.record_many(said, by())
    repo.save_checks(Source(name="checks", text=CHECKS))
    return repo


def changed(finding):
    return [(line["change"], *line["row"].values()) for line in finding.rows]


def test_a_draft_fails_a_check_only_by_adding_a_row_and_then_needs_a_reason(graph, cli):
    draft = graph.draft("next")
    draft.supersede("web", Correction(object="blue"), by())
    review = graph.show_draft("next")
    assert review.approvable and changed(review.checks[0]) == []
    assert changed(review.watches[0]) == [("removed", "web", "red"), ("added", "web", "blue")]

    draft.record(say("old", "owner", "red"), by())
    draft.retract("api", by(run="orphan"))
    (review,) = cli("draft", "show", "next", "--json", status=1).rows
    (check,) = graph.show_draft("next").checks
    assert changed(check) == [("removed", "old"), ("added", "api")] and check.failed
    orphans = CHECKS.splitlines()[1]
    since = draft.now().query(orphans, since=review["as_of"], why=True)
    assert [[cause.run for cause in causes] for causes in since.because] == [["run"], ["orphan"]]
    for reason in (None, " "):
        with pytest.raises(NotApprovable, match="owned: it adds rows"):
            graph.approve_draft("next", revision=review["revision"], reason=reason)
    assert graph.now().commit == review["as_of"] and graph.get_draft("next").status == "open"
    done = graph.approve_draft("next", reason="It is being retired.")
    assert (done.reason, done.overruled) == ("It is being retired.", ("owned",))
    assert "It was approved" in cli("draft", "show", "next").stdout


def test_two_drafts_that_fail_a_check_only_together_cannot_both_slip_in(graph, monkeypatch):
    graph.record(say("shop", "owner", "red", name="shop"), by())
    graph.draft("typing").record(say("shop", "is-a", "Service"), by())
    graph.draft("disowning").retract("shop", by())
    compare = approving.compare

    def overtaken(*arguments, **how):
        found = list(compare(*arguments, **how))
        monkeypatch.undo()
        graph.approve_draft("disowning")
        return found

    monkeypatch.setattr(approving, "compare", overtaken)
    with pytest.raises(NotApprovable, match="owned: it adds rows"):
        graph.approve_draft("typing")
    assert list(graph.now().claims(subject="shop")) == []
    graph.draft("typing").record(say("shop", "owner", "blue"), by())
    assert graph.approve_draft("typing").created == 2


def test_approval_runs_the_checks_again_and_one_that_cannot_run_fails(graph):
    graph.draft("next").record(say("web", "cell", 0), by())
    review = graph.show_draft("next")
    assert review.approvable
    graph.save_checks(
        Source(name="more", text="// check: ratio\nMATCH (s) WHERE 1 / s.cell > 9 RETURN s")
    )
    with pytest.raises(NotApprovable, match="ratio: it could not run"):
        graph.approve_draft("next", revision=review.revision)


def test_beliefs_are_counted_and_a_new_quote_is_no_change_of_one(graph):
    year = {n: datetime(n, 1, 1, tzinfo=UTC) for n in (2010, 2020)}
    graph.record(say("web", "cell", 1), by())
    graph.record(say("api", "cell", "Ann", valid_from=year[2010]), by())
    draft = graph.draft("next")
    requoted = draft.record(say("web", "owner", "red", quote="red owns web"), by())
    agreeing = draft.record(say("web", "is-a", "Service"), by("wiki"))
    draft.record(say("web", "cell", 2), by())
    draft.record(say("api", "cell", "Bob", valid_from=year[2020]), by())
    draft.retract("api", by())
    review = graph.show_draft("next")
    counts = [(each.predicate, each.gained, each.lost, each.changed) for each in review.predicates]
    assert counts == [("cell", 1, 0, 2), ("owner", 0, 1, 0)]
    assert [each.belief for each in review.changes] == ["changed", "gained", "lost", None, None]
    assert [each.id for each in review.changes[3:]] == [requoted.id, agreeing.id]
    assert graph.draft_changes("next", offset=2, limit=2) == review.changes[2:4]
    graph.leave_out("next", review.changes[2].id)
    assert graph.show_draft("next").lost == 0
    with pytest.raises(Conflict, match="has changed"):
        graph.draft_changes("next", revision=review.revision)


def test_it_names_the_decisions_that_it_overturns_and_counts_earlier_verdicts(graph):
    mine = by(agent="ann", reason="I checked.")
    said = {name: graph.record(say(name, "uses", "x"), by()) for name in "abcdef"}
    graph.retract(said["a"].id, mine)
    fixed = graph.supersede(said["b"].id, Correction(object="y"), mine)
    for name, verdict in {"c": "right", "d": "wrong", "e": "wrong", "f": "right"}.items():
        graph.review(said[name].id, verdict=verdict, reviewer="ann", note="I checked.")
    draft = graph.draft("next")
    draft.record_many([say(name, "uses", "x") for name in "aef"], by(extractor="new"))
    draft.record(say("d", "uses", "x"), by("wiki"))
    draft.retract(fixed.id, by())
    draft.retract(said["c"].id, by())
    review = graph.show_draft("next")
    assert [(it.claim.subject, it.decision, it.verdict) for it in review.overturned] == [
        ("a", "retraction", None),
        ("b", "correction", None),
        ("c", "verdict", "right"),
        ("d", "verdict", "wrong"),
    ]
    assert {(it.by, it.reason) for it in review.overturned} == {("ann", "I checked.")}
    assert (review.judged_right, review.judged_wrong, review.gained, review.lost) == (1, 1, 2, 2)


def test_every_surface_shows_an_obstacle_and_users_text_stays_text(graph, cli):
    sly = "```\n# @team <img src=x> \x1b[2J"
    graph.draft("next").supersede("web", say("web", "owner", sly, quote=sly), by())
    printed = cli("draft", "show", "next", "--markdown").stdout
    assert "\x1b" not in printed and "@team" in printed
    outside = printed.split("\n````")[::2]
    assert not any("@team" in part for part in outside)

    graph.retract("web", by())
    assert "The graph has changed" in cli("draft", "show", "next", status=1).stdout
    review = graph.show_draft("next")
    assert review.obstacles and not review.approvable
    token = {"Authorization": "Bearer a-token-for-the-tests"}
    app = create_app(graph, token="a-token-for-the-tests")
    with TestClient(app, "http://127.0.0.1", headers=token) as client:
        shown = client.get("/api/draft/show?name=next").json()["result"]
        assert shown == review.model_dump(mode="json")
        assert client.get("/api/draft/changes?name=next").json()["result"] == shown["changes"]
        assert client.get("/api/draft/show?name=nxet").status_code == 404


def test_the_page_on_drafts_prints_what_it_says(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("drafts.md", cli) == 6
    exec(python_of("drafts.md"), {})


@pytest.mark.slow
def test_the_counts_equal_a_comparison_of_two_models_files_on_text2kgbench(repo, data):
    def triples(name):
        with tarfile.open(data / "text2kgbench" / "wikidata_tekgen.tar.xz") as archive:
            lines = [json.loads(line) for line in archive.extractfile(f"baselines/{name}")]
        found = ((line["id"], *map(str.strip, each)) for line in lines for each in line["triples"])
        return {each for each in found if all(each)}, {line["id"] for line in lines}

    live, sentences = triples("Vicuna-13B/llm_responses/ont_1_movie_llm_responses.jsonl")
    new, _ = triples("Alpaca-LoRA-13B/llm_responses/ont_1_movie_lora-13b_responses_v2.jsonl")
    repo.define(Schema(version="movies", predicates={"*": {}}))
    for into, model, said in ((repo, "vicuna", live), (repo.draft("alpaca"), "alpaca", new)):
        rows = [Row(say(*each[1:]), Provenance(source=each[0])) for each in sorted(said)]
        read = [Source(name=name, digest="1") for name in sorted(sentences)]
        into.record_many([*read, *rows], by(None, model, "movies"), complete=True)

    review = repo.show_draft("alpaca")

    assert (review.created, review.superseded, review.retracted) == (
        len(new - live),
        0,
        len(live - new),
    )
    believed, drafted = ({each[1:] for each in said} for said in (live, new))
    assert {it.predicate: it.gained for it in review.predicates if it.gained} == Counter(
        predicate for _, predicate, _ in drafted - believed
    )
    assert {it.predicate: it.lost for it in review.predicates if it.lost} == Counter(
        predicate for _, predicate, _ in believed - drafted
    )
    assert review.changed == 0 and min(review.gained, review.lost) > 1_000
