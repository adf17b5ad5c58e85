"""Long texts, long lists and long traces: the reader finds the place, and keeps it."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from chromium import chromium, page  # noqa: F401
from quoth import Run, Source, Statement, usage
from quoth.review import review
from story import OPEN, by, say

expect = pytest.importorskip("playwright.sync_api").expect

CITING, DERIVED = "Active claims that cite it", "Derived from its passages"
NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)


@pytest.fixture
def repo(repo):
    repo.define(OPEN)
    return repo


def test_a_quote_or_a_hit_opens_a_long_source_at_its_place(studio, repo):
    filler = "The ghost said nothing of Christmas, or of the past.\n\n" * 2_500
    text = f"---\ntitle: A Carol\n---\n{filler}## Stave\n\n"
    text += "I am the **Ghost** of Christmas Past.\n\n"
    book = Source(name="book", text=text + filler)
    said = Statement(subject="it", predicate="is", object="x", quote="I am the **Ghost**")
    claim = repo.record(said, by(source=book))
    paper = studio.main.locator(".document")

    studio.open("search", graph=repo.graph, claim=claim.id)
    studio.part("Quote").get_by_role("link", name="book").click()
    expect(paper.locator("mark")).to_have_text(["I am the", "Ghost"])
    expect(paper.locator("mark").first).to_be_in_viewport()
    expect(studio.main).to_contain_text("Part 2 of 3")
    studio.main.get_by_role("link", name="Previous").click()
    expect(paper.locator("pre")).to_have_text("---\ntitle: A Carol\n---")

    studio.open("search", graph=repo.graph, q='"ghost of christmas past"')
    hit = studio.side.get_by_role("listitem")
    expect(hit.locator(".passage")).to_contain_text("Stave I am the Ghost of Christmas Past.")
    hit.get_by_role("link").click()
    expect(paper.locator("mark").last).to_have_text("of Christmas Past")
    expect(paper.locator("mark").last).to_be_in_viewport()


def test_an_id_a_piece_of_work_and_an_entity_with_no_active_claim_are_found(studio, repo):
    claim = repo.record(say("old-api", "calls", "db"), by())
    usage.record_use(repo, "shop#7", claims=[claim.id])
    repo.retract(claim.id, by())
    for sought in (claim.id[:10], "shop#7", "old-api"):
        studio.open("search", graph=repo.graph, q=sought)
        studio.side.locator(".opens").click()
        expect(studio.main.locator(".badge", has_text="retracted").first).to_be_visible()


@pytest.mark.slow
def test_every_list_goes_on_to_its_end_and_marks_what_has_ended(studio, repo):
    passage = Source(name="book#1", text="A passage.")
    unit = Statement(subject="book", predicate="has", object="1", kind="atom", rule="chunk")
    atom = repo.record(unit, by(source=passage))
    derived = [
        Statement(subject=f"s{n}", predicate="is", object="x", rule="read", derived_from=[atom.id])
        for n in range(13)
    ]
    repo.record_many(derived, by(source="index"))
    claims = list(repo.now().claims(source="index"))
    repo.record(say("title", "cell", 0), by(source="book"))
    for n in range(12):
        repo.record(say("title", "cell", n + 1), by(source=f"critic {n}"))
    usage.record_use(repo, "essay", claims=[claim.id for claim in claims])
    repo.retract(claims[0].id, by())
    (title,) = repo.now().claims(source="book")

    for view, parameters, part, rows, total, ended in [
        ("search", {"source": atom.provenance.source_id}, DERIVED, ".row", 12, 0),
        ("search", {"source": title.provenance.source_id}, DERIVED, ".row", 13, 0),
        ("search", {"source": title.provenance.source_id}, CITING, ".row", 1, 0),
        ("why", {"id": atom.id}, "What rests on it", "li", 13, 1),
        ("work", {"name": "essay"}, "What informed it", ".use", 13, 1),
        ("inbox", {}, "Conflicts", ".row", 13, 0),
    ]:
        studio.open(view, graph=repo.graph, **parameters)
        while (more := studio.part(part).get_by_role("button", name="Show more")).count():
            shown = studio.part(part).locator(rows).count()
            more.click()
            expect(studio.part(part).locator(rows)).not_to_have_count(shown)
        expect(studio.part(part).locator(rows)).to_have_count(total)
        expect(studio.part(part).locator(".badge", has_text="retracted")).to_have_count(ended)


def test_a_change_far_into_a_value_or_only_in_its_period_is_shown(studio, repo):
    long = "All work and no play. " * 30
    repo.record(say("note", "cell", long + "Monday. " + long), by())
    second = repo.record(say("note", "cell", long + "Friday. " + long), by(run="edit"))
    dated = Statement(**{**dict(second.statement), "valid_to": NOON + timedelta(seconds=5)})
    third = repo.supersede(second.id, dated, by(run="edit"))
    for view, parameters in [("search", {"claim": third.id}), ("runs", {"run": "edit"})]:
        studio.open(view, graph=repo.graph, **parameters)
        expect(studio.main.locator("del")).to_have_text(["Monday"])
        expect(studio.main.locator("ins")).to_have_text(["Friday", "1 May 2024, 12:00:05 UTC"])


def test_a_long_timeline_shows_its_only_active_value_with_a_source_that_stands(studio, repo):
    first = repo.record(say("api", "calls", "db"), by(source="wiki"))
    repo.record(say("api", "calls", "db"), by(source="traces"))
    repo.retract(first.id, by(source="wiki"))
    for number in range(15):
        repo.retract(repo.record(say("api", "calls", f"cache {number}"), by()).id, by())

    studio.open("entity", graph=repo.graph, name="api")
    periods = studio.main.locator(".timeline").get_by_role("listitem")
    expect(periods).to_have_count(10)
    standing = periods.filter(has=studio.page.get_by_text("db", exact=True))
    expect(standing).to_contain_text("traces")
    expect(standing).not_to_contain_text("wiki")


def test_the_failed_step_of_a_long_trace_is_shown_beside_its_place_in_the_tree(studio, repo):
    def run(id, parent, second, **more):
        start = NOON + timedelta(seconds=second)
        more = {"status": "completed", **more}
        return Run(id=id, parent=parent, started_at=start, ended_at=start, **more)

    name, reply = (
        "Call the bank " * 12 + "again",
        '{"text": "Line one\\nLine two", "log": "%s END"}',
    )
    steps = [run(f"step-{n}", "phase", n + 1) for n in range(510)]
    outputs = {"reply": reply % ("x " * 4_000)}
    bad = run("bad", "phase", 600, name=name, status="failed", error="Bank down", outputs=outputs)
    repo.record_many([run("job", None, 0), run("phase", "job", 0), *steps, bad])
    review(repo, repo.record(say("a", "b", "c"), by(run="job")).id, verdict="right", reviewer="qa")

    studio.open("runs", graph=repo.graph, run="job")
    expect(studio.side.get_by_role("listitem")).to_have_text(
        [re.compile("512 steps.*1 failed step")]
    )
    step = studio.part("Process tree").get_by_title(name)
    studio.main.get_by_role("link", name="1 failed step").click()
    expect(step).to_contain_text("bank again")
    step.click()
    details = studio.part("Details")
    expect(details.get_by_text("Bank down")).to_be_in_viewport()
    expect(step).to_be_in_viewport()
    expect(step).to_be_focused()
    assert "Line one\nLine two" in details.inner_text()
    details.get_by_role("button", name="Show all 8,004 characters").click()
    expect(details).to_contain_text("x END")


def test_a_version_of_a_source_lists_its_own_claims_and_a_history_names_it(studio, repo):
    def load(digest, *rows):
        source = Source(name="table", digest=digest * 64)
        repo.record_many(rows, by(source, reason=f"git commit {digest * 40}"), complete=True)
        return repo.now().source("table").id

    old = load("a", say("api", "cell", 1))
    new = load("b", say("api", "cell", 2), *(say(f"row {n}", "cell", n) for n in range(59)))
    studio.open("search", graph=repo.graph, source=old)
    rows = studio.part("Claims that cite this version").locator(".row")
    expect(rows).to_have_text([re.compile("api cell 1.*superseded")])
    studio.open("search", graph=repo.graph, source=new)
    expect(studio.part(CITING)).to_contain_text("60 claims")
    studio.part(CITING).get_by_role("button", name="Show more").click()
    expect(studio.part(CITING).locator(".row")).to_have_count(60)
    studio.open("entity", graph=repo.graph, name="api")
    lines = [re.compile(f"table version {each * 10}.*git commit {each * 10}") for each in "ba"]
    expect(studio.main.locator(".period")).to_have_text(lines)


def test_back_returns_to_the_place_in_a_list(studio, repo):
    repo.record_many([say("hub", "links", f"page {n:02}") for n in range(70)], by())
    studio.open("runs", graph=repo.graph, run=by().run)
    studio.main.get_by_role("button", name="Show more").click()
    line = studio.main.get_by_role("link", name="hub links page 66")
    line.click()
    expect(studio.part("Receipt")).to_be_visible()

    studio.side.get_by_role("button", name="Show more").click()
    row = studio.side.get_by_role("listitem").filter(has_text="page 45")
    row.get_by_role("link", name="Why").click()
    expect(studio.part("Key")).to_be_visible()
    studio.page.go_back()
    expect(row).to_be_in_viewport()
    studio.page.go_back()
    expect(line).to_be_in_viewport()


def test_the_moment_takes_a_number_counts_each_press_and_is_never_the_future(studio, new_graph):
    tab = studio.page
    banner = tab.get_by_role("region", name="Earlier moment")
    studio.open("search")
    tab.get_by_role("button", name="As of now").click()
    tab.get_by_role("spinbutton", name="Commit").fill("12")
    tab.keyboard.press("Enter")
    expect(banner).to_contain_text("Commit 12 of")
    banner.get_by_role("button", name="Earlier").click(click_count=5)
    expect(banner).to_contain_text("Commit 7 of")

    studio.open("search", as_of=f"{datetime.now(UTC).year + 4}-01-01")
    expect(tab.locator("#toast")).to_contain_text("has not come yet")
    expect(banner).to_be_hidden()
    studio.open("search", as_of=f"{datetime.now(UTC):%Y-%m-%d}")
    expect(tab.locator("#toast")).to_contain_text("That is today")

    (fresh := new_graph()).define(OPEN)
    tab.get_by_label("Graph").hover()
    tab.get_by_label("Graph").select_option(fresh.graph)
    expect(studio.main.get_by_role("heading", level=1)).to_have_text(fresh.graph)
