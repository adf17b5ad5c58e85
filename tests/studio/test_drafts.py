"""Reviewing a draft in Studio."""

import re

import pytest

import quoth
from chromium import chromium, page  # noqa: F401
from quoth import Correction, Provenance, Source
from story import OPEN, by, say, triples

expect = pytest.importorskip("playwright.sync_api").expect

CHECKS = """// check: nothing is huge
MATCH (n) WHERE n.cell > 100 RETURN n.name AS name;
// watch: the size of api
MATCH (n {name: 'api'}) RETURN n.cell AS size;
"""
PLAN = Source(name="plan", text="Title\fThe db needs 500 cells, and web needs 5.")


@pytest.fixture
def draft(repo):
    """It fails the check, changes the watch's answer, and overturns a correction."""
    repo.define(OPEN)
    first = repo.record(say("api", "cell", 1), by())
    repo.supersede(first.id, Correction(object=2), Provenance(run="mend", agent="audit"))
    repo.save_checks(Source(name="checks", text=CHECKS))
    draft = repo.draft("resize")
    draft.record(say("api", "cell", 3), by())
    draft.record(say("db", "cell", 500, quote="db needs 500 cells"), by(PLAN))
    draft.record(say("web", "cell", 5, quote="web needs 5"), by(PLAN))
    return draft


def button(studio, name):
    return studio.main.get_by_role("button", name=name, exact=True)


def test_a_draft_is_reviewed_tried_trimmed_and_approved(studio, repo, draft):
    studio.open("inbox", graph=repo.graph)
    studio.part("Drafts").get_by_role("link", name="resize").click()
    expect(studio.part("Failed checks")).to_contain_text(re.compile("nothing is huge.*db"))
    expect(studio.part("Changed answers").locator(".added")).to_contain_text("3")
    expect(studio.part("Overturned decisions")).to_contain_text("A correction · by audit")
    expect(studio.part("Changes").locator(".hunk")).to_have_text(["doc", "plan"])
    expect(studio.part("Changes")).to_contain_text("db needs 500 cellspage 2")

    studio.main.get_by_role("link", name="View as if approved").click()
    studio.main.get_by_label("Question").fill("How many cells has db?")
    studio.page.keyboard.press("Enter")
    studio.part("Facts").get_by_role("link", name="db cell 500").click()
    expect(studio.main).to_contain_text("in the draft")
    studio.main.get_by_role("link", name="db", exact=True).click()
    expect(studio.part("What is believed")).to_contain_text("500in the draft")
    expect(studio.part("History")).to_contain_text("no history yet")
    expect(studio.main.get_by_role("button", name="Merge")).to_have_count(0)
    studio.forgive(404)
    studio.open("search", graph=repo.graph, draft="resize", q="web")
    found = studio.side.get_by_role("listitem").filter(has_text="in the draft")
    expect(found.locator(".statement")).to_have_text(["web cell 5", "plan"])
    studio.page.get_by_role("link", name="Review it").click()

    studio.main.get_by_label("Leave out db cell 500").check()
    button(studio, "Leave out the ticked").click()
    studio.save("Leave out")
    expect(studio.main).to_contain_text("It can be approved")
    assert triples(repo.now()) == [("api", "cell", 2)]
    button(studio, "Approve").click()
    # A reason would overrule a check that began to fail after the page was drawn.
    expect(studio.form.get_by_role("textbox")).to_have_count(1)
    studio.save("Approve")
    expect(studio.main).to_contain_text("It was approved by audit")
    assert triples(repo.now()) == [("api", "cell", 3), ("web", "cell", 5)]


def test_a_draft_that_changed_or_meets_a_changed_slot_says_so(studio, repo, draft):
    studio.open("draft", graph=repo.graph, name="resize")
    button(studio, "Approve").click()
    studio.form.get_by_label("Your name").fill("audit")
    studio.form.get_by_label("Why approve it anyway?").fill("It is that big")
    draft.record(say("cache", "cell", 7), by())
    repo.record(say("api", "cell", 4), by())
    studio.form.get_by_role("button", name="Approve anyway").click()
    expect(studio.form.get_by_role("alert")).to_contain_text("Draft resize has changed")
    studio.form.get_by_role("button", name="See how it stands now").click()
    expect(studio.part("What bars approval")).to_contain_text("api")
    expect(studio.main.locator(".proposed", has_text="changed here")).to_contain_text("api cell 3")
    expect(button(studio, "Approve")).to_have_count(0)
    button(studio, "Reject").click()
    studio.save("Reject")
    assert (repo.list_drafts(), triples(repo.now())) == ([], [("api", "cell", 4)])
    studio.forgive(409)


def test_only_another_reviewer_approves_and_a_failed_check_needs_a_reason(studio, repo, draft):
    studio.sign_in(repo, "draft")
    studio.open("draft", graph=repo.graph, name="resize")
    expect(studio.main).to_contain_text("needs the role review, and your token has draft")
    expect(studio.main.locator("button.small, input")).to_have_count(0)
    studio.sign_in(repo, "write")
    with quoth.connect(studio.site, token=studio.token, graph=repo.graph) as client:
        client.draft("resize").record(say("cache", "cell", 7), by())
    studio.open("draft", graph=repo.graph, name="resize")
    expect(studio.main).to_contain_text("You wrote to it, so someone else must approve it")
    expect(button(studio, "Approve")).to_have_count(0)
    reviewer = studio.sign_in(repo, "review")
    studio.open("draft", graph=repo.graph, name="resize")
    button(studio, "Approve").click()
    studio.form.get_by_role("button", name="Approve anyway").click()
    assert repo.get_draft("resize").status == "open"
    studio.form.get_by_label("Why approve it anyway?").fill("It is that big")
    studio.save("Approve anyway")
    done = repo.get_draft("resize")
    assert (done.agent, done.reason) == (reviewer, "It is that big")
