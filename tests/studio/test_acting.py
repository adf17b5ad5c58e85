"""Putting things right in Studio: each act, the inbox, and what can go wrong on the way."""

import re
from datetime import UTC, datetime

import pytest

from chromium import chromium, page  # noqa: F401
from quoth import Correction, Provenance, Schema, Source, Statement, beliefs, usage
from quoth.review import review, reviews

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

SCORE = {"confidence": {"type": "number", "minimum": 0, "maximum": 1}}
V1 = Schema(
    version="v1",
    predicates={
        "director": {"cardinality": "one", "fields": SCORE},
        "year": {"cardinality": "one", "object": {"type": "integer"}},
        "rating": {"cardinality": "one", "object": {"enum": ["PG", "R"]}},
        "*": {},
    },
)
V2 = Schema(
    version="v2",
    follows="v1",
    predicates={"director": {"cardinality": "one", "fields": SCORE, "required": ["confidence"]}},
)


@pytest.fixture
def say(repo):
    repo.define(V1)

    def record(subject, predicate, object, source="model-a", run="read-1", **more):
        said = Statement(subject=subject, predicate=predicate, object=object, **more)
        return repo.record(said, Provenance(source=source, run=run, schema_version="v1"))

    return record


def press(studio, name):
    studio.main.get_by_role("button", name=name, exact=True).first.click()


def believed(repo, subject):
    return [(each.predicate, each.object) for each in beliefs.beliefs(repo.now(), subject=subject)]


def test_a_wrong_claim_is_marked_everywhere_then_corrected_after_a_preview(studio, repo, say):
    earlier = say("Alien", "director", "human", fields={"confidence": 0.8})
    usage.record_use(repo, "trailer", claims=[earlier.id])
    claim = say("Alien", "director", "human", fields={"confidence": 0.81})
    say("Alien", "credits", "complete", rule="has-director", derived_from=[claim.id])
    usage.record_use(repo, "poster", claims=[claim.id])
    studio.open("search", graph=repo.graph, claim=claim.id)
    press(studio, "Record verdict")
    studio.form.get_by_role("radio", name="wrong").check()
    studio.save("Save verdict")
    expect(studio.main).to_contain_text("Correct it if you know the right value")
    expect(studio.side.get_by_role("listitem").first).to_contain_text("judged wrong")
    for view, parameters in [
        ("why", {"id": claim.id}),
        ("runs", {"run": "read-1"}),
        ("work", {"name": "poster"}),
        ("entity", {"name": "Alien"}),
        ("inbox", {"queue": "wrong"}),
        ("", {}),
    ]:
        studio.open(view, graph=repo.graph, **parameters)
        expect(studio.main.locator(".badge", has_text="judged wrong").first).to_be_visible()

    studio.open("search", graph=repo.graph, claim=claim.id)
    press(studio, "Correct")
    form = studio.form
    rests = form.get_by_role("region", name="What rests on it")
    expect(rests).to_contain_text(
        re.compile("1 active claim rests.*credits complete.*poster, trailer")
    )
    form.get_by_label("Object").fill("Ridley Scott")
    form.get_by_label("confidence").fill("")
    form.get_by_label("Valid from (UTC)", exact=True).fill("1979-05-25")
    expect(form.locator("ins")).to_have_text(["Ridley Scott", "25 May 1979"])
    expect(form.locator("del")).to_have_text(["0.81", "human"])
    form.get_by_label("Reason").fill("See the credits")
    studio.save("Save correction")
    expect(studio.main.get_by_role("heading", level=1)).to_have_text("Alien director Ridley Scott")
    expect(studio.side).to_contain_text("Ridley Scott")
    (new,) = repo.now().claims(predicate="director")
    assert (new.supersedes, new.fields) == ((claim.id,), {})
    assert new.valid_from == datetime(1979, 5, 25, tzinfo=UTC)
    assert (new.provenance.agent, new.provenance.reason) == ("audit", "See the credits")


def test_the_form_gives_each_value_the_type_that_its_schema_asks_for(studio, repo, say):
    for claim, change, expected in [
        (say("Alien", "year", 1978), lambda box: box.fill(str(2**62 + 1)), 2**62 + 1),
        (say("Alien", "rating", "PG"), lambda box: box.select_option(label="R"), "R"),
        (say("Alien", "sequel", "Aliens"), lambda box: box.fill("3"), "3"),
    ]:
        studio.open("search", graph=repo.graph, claim=claim.id)
        press(studio, "Correct")
        change(studio.form.get_by_label("Object"))
        studio.form.get_by_label("The old claim was wrong").check()
        studio.save("Save correction")
        assert next(repo.now().claims(predicate=claim.predicate)).object == expected
        assert [each.verdict for each in reviews(repo.now(), claim.id)] == ["wrong"]


@pytest.mark.parametrize("quote", ["by Ridley Scott", None])
def test_a_correction_changes_or_clears_the_quote(studio, repo, say, quote):
    source = Source(name="wiki", text="Written by Dan O'Bannon, and directed by Ridley Scott.")
    claim = say("Alien", "director", "Dan O'Bannon", source=source, quote="by Dan O'Bannon")
    studio.open("search", graph=repo.graph, claim=claim.id)
    press(studio, "Correct")
    studio.form.get_by_label("Object").fill("Ridley Scott")
    studio.form.get_by_label("Quote from the source").fill(quote or "")
    expect(studio.form.get_by_role("region", name="What will change")).to_contain_text("quote")
    studio.save("Save correction")
    (new,) = repo.now().claims()
    assert (new.object, new.quote, new.quote_match) == ("Ridley Scott", quote, quote and "exact")


def test_a_correction_is_trimmed_never_empty_and_outlives_an_input(studio, repo, say):
    first = say("Alien", "year", 1978)
    claim = say("Alien", "era", "sixties", rule="era", derived_from=[first.id])
    second = say("Alien", "year", 1979)
    for n in range(5):
        usage.record_use(repo, f"quiz {n}", claims=[claim.id])
        usage.record_outcome(repo, f"quiz {n}", "failure")
    studio.open("search", graph=repo.graph, claim=claim.id)
    expect(studio.part("Usage")).to_contain_text("misleading")
    press(studio, "Correct")
    studio.form.get_by_label("Object").fill(" ")
    studio.form.get_by_label("Your name").fill("audit")
    studio.page.keyboard.press("Enter")
    expect(studio.form.get_by_role("alert")).to_contain_text("Give an object")
    studio.form.get_by_label("Object").fill("seventies ")
    expect(studio.form.get_by_label("Rest on its new version: Alien year 1979")).to_be_checked()
    studio.save("Save correction")
    (new,) = repo.now().claims(predicate="era")
    assert (new.object, new.derived_from) == ("seventies", (second.id,))
    expect(studio.part("Usage")).to_contain_text("Not counted: 5 uses")
    expect(studio.part("Usage")).not_to_contain_text("misleading")


def test_a_merge_needs_a_real_source_and_spares_a_newer_alias(studio, repo, say):
    say("Alien (film)", "year", 1979)
    studio.open("entity", graph=repo.graph, name="Alien (film)")
    press(studio, "Merge with another name")
    studio.form.get_by_label("Your name").fill("audit")
    studio.form.get_by_label("The name to keep").fill("Aliens")
    studio.form.get_by_label("Only in this source").fill("modle-a")
    studio.page.keyboard.press("Enter")
    expect(studio.form.get_by_role("alert")).to_contain_text('no source "modle-a"')
    theirs = beliefs.add_alias(repo, "Alien (film)", "Alien")
    studio.form.get_by_label("Only in this source").fill("")
    studio.page.keyboard.press("Enter")
    expect(studio.form.get_by_role("alert")).to_contain_text("another meaning")
    assert beliefs.aliases(repo.now()) == [theirs]
    studio.forgive(404, 409)


def afterwards(studio):
    return studio.form.get_by_role("region", name="What will be believed")


def test_a_correction_says_what_it_displaces_and_a_restore_that_it_is_refused(studio, repo, say):
    say("Aliens", "year", 1986, source="wiki")
    claim = say("Alien", "year", 1979)
    studio.open("search", graph=repo.graph, claim=claim.id)
    press(studio, "Correct")
    studio.form.get_by_label("Your name").fill("audit")
    studio.form.get_by_label("Subject").fill("Aliens")
    expect(afterwards(studio).locator(".removed")).to_contain_text(["Alien year 1979", "1986"])
    expect(afterwards(studio).locator(".added")).to_contain_text(["Aliens year 1979"])
    assert repo.now().commit == claim.commit

    say("Aliens", "year", 1987, source="wiki")
    studio.page.keyboard.press("Enter")
    expect(studio.form.get_by_role("alert")).to_contain_text("Nothing is written yet")
    expect(afterwards(studio)).to_contain_text("Aliens year 1987")
    studio.page.keyboard.press("Escape")

    repo.retract(claim.id, Provenance(source="model-a", run="later"))
    say("Alien", "year", 1980)
    studio.open("search", graph=repo.graph, claim=claim.id)
    press(studio, "Restore this version")
    expect(afterwards(studio)).to_contain_text("“Alien year 1980” has taken the place")
    expect(studio.form.get_by_role("button", name="Restore")).to_be_disabled()


def test_a_verdict_overturns_a_settled_conflict_only_if_that_is_confirmed(studio, repo, say):
    loser = say("Alien", "year", 1997, source="wiki")
    review(repo, say("Alien", "year", 1979).id, verdict="right", reviewer="archivist")
    studio.open("search", graph=repo.graph, claim=loser.id)
    press(studio, "Record verdict")
    studio.form.get_by_label("Your name").fill("audit")
    studio.form.get_by_role("radio", name="right").check()
    studio.page.keyboard.press("Enter")
    expect(afterwards(studio)).to_contain_text("verdict by archivist, which chose Alien year 1979")
    assert believed(repo, "Alien") == [("year", 1979)]
    studio.form.get_by_label("Overturn it").check()
    studio.save("Save verdict")
    assert believed(repo, "Alien") == [("year", 1997)]


def test_a_claim_is_retracted_and_an_earlier_version_restored(studio, repo, say):
    first, second = say("Alien", "year", 1979), say("Alien", "year", 1986)
    studio.open("search", graph=repo.graph, claim=second.id)
    press(studio, "Restore")
    expect(studio.form.locator("ins")).to_have_text("1979")
    studio.save("Restore")
    assert [claim.restores for claim in repo.now().claims()] == [first.id]

    press(studio, "Retract")
    studio.save("Retract")
    expect(studio.main).to_contain_text("This claim was retracted")
    assert believed(repo, "Alien") == []
    press(studio, "Restore this version")
    studio.save("Restore")
    assert believed(repo, "Alien") == [("year", 1979)]


@pytest.mark.parametrize("act", ["Correct", "Retract", "Restore"])
def test_a_claim_that_someone_else_changed_meanwhile_says_so(studio, repo, say, act):
    say("Alien", "year", 1978)
    studio.open("search", graph=repo.graph, claim=say("Alien", "year", 1980).id)
    press(studio, act)
    studio.form.get_by_label("Your name").fill("audit")
    if act == "Correct":
        studio.form.get_by_label("Object").fill("1981")
    theirs = say("Alien", "year", 1979)
    studio.page.keyboard.press("Enter")
    expect(studio.form.get_by_role("alert")).to_contain_text("Someone has changed this claim")
    studio.form.get_by_role("link", name="Open the new version").click()
    expect(studio.main.get_by_role("heading", level=1)).to_have_text("Alien year 1979")
    assert repo.now().commit == theirs.commit
    studio.forgive(409)


def test_names_are_merged_and_separated_and_a_dispute_settled_on_an_entity(studio, repo, say):
    say("Alien", "director", "Ridley Scott")
    say("ALIEN (film)", "director", "James Cameron", source="model-b")
    studio.open("entity", graph=repo.graph, name="ALIEN (film)")
    press(studio, "Merge with another name")
    studio.form.get_by_label("The name to keep").fill("Alien")
    studio.save("Merge")
    held = studio.part("What is believed")
    expect(held).to_contain_text(re.compile("James Cameron.*disputed.*over Ridley Scott"))

    press(studio, "Settle")
    studio.form.get_by_label("Ridley Scott").check()
    studio.save("Settle")
    expect(held).to_contain_text(re.compile("Ridley Scott.*over James Cameron by a verdict"))

    press(studio, "Separate")
    studio.save("Separate")
    assert believed(repo, "ALIEN (film)") == [("director", "James Cameron")]
    expect(held).not_to_contain_text("James Cameron")


def test_a_run_is_undone_after_a_preview_and_then_says_so(studio, repo, say):
    say("Alien", "year", 1979)
    say("Alien", "year", 9999, run="bad")
    last = say("Alien", "genre", "comedy", run="bad")
    studio.open("runs", graph=repo.graph, run="bad")
    press(studio, "Undo this run")
    expect(studio.form).to_contain_text("restore 1 claim and retract 1")
    expect(afterwards(studio).locator(".added").first).to_contain_text("Alien year 1979")
    assert repo.now().commit == last.commit
    studio.save("Undo the run")
    assert believed(repo, "Alien") == [("year", 1979)]
    expect(studio.side.get_by_role("listitem").filter(has_text="reverted")).to_contain_text("bad")

    say("Alien", "rating", "PG", run="overtaken")
    say("Alien", "rating", "R")
    studio.open("runs", graph=repo.graph, run="overtaken")
    expect(studio.main).to_contain_text("Nothing of it can be undone")
    expect(studio.main.get_by_role("button", name="Undo")).to_have_count(0)


def test_the_inbox_is_worked_by_keyboard_and_its_counts_fall(studio, repo, say):
    say("Alien", "director", "Ridley Scott")
    rival = say("Alien", "director", "James Cameron", source="model-b")
    review(repo, rival.id, verdict="unsure", reviewer="audit")
    say("Ridley Scott", "born-in", "South Shields")
    say("ridley  scott", "born-in", "South Shields", source="model-b")
    review(repo, say("Alien", "genre", "comedy").id, verdict="wrong", reviewer="audit")
    keys, tabs = studio.page.keyboard, studio.main.get_by_role("navigation", name="Queues")

    def work(queue, *presses, left):
        keys.press(queue)
        expect(tabs.locator("[aria-current]")).to_have_attribute("aria-keyshortcuts", queue)
        keys.press("ArrowDown")
        keys.press(presses[0])
        studio.form.wait_for()
        for key in (*presses[1:], "Enter"):
            keys.press(key)
        expect(tabs.locator(".size")).to_have_text(list(left))
        studio.settle()

    studio.open("inbox", graph=repo.graph)
    studio.page.evaluate("() => localStorage.setItem('quoth.reviewer', 'audit')")
    expect(tabs.locator(".size")).to_have_text(list("11100"))
    expect(studio.main.locator(".verdicts")).to_contain_text("On Alien director James Cameron")
    work("1", "s", "Space", left="01100")
    work("2", "m", left="00100")
    work("3", "r", left="00000")
    assert believed(repo, "Alien") == [("director", "Ridley Scott")]
    assert len(beliefs.aliases(repo.now())) == 1


def test_names_that_are_different_are_not_suggested_again(studio, repo, say):
    say("Alien 3", "year", 1992)
    say("Alien-3", "year", 1992)
    studio.open("inbox", graph=repo.graph, queue="aliases")
    press(studio, "Different")
    studio.save("Keep apart")
    expect(studio.main).to_contain_text("No suggested aliases")
    assert beliefs.aliases(repo.now()) == []


def test_stale_claims_are_truly_counted_and_the_reviewed_go_last(studio, repo, say):
    films = [Statement(subject=f"film {n:02}", predicate="director", object="X") for n in range(23)]
    repo.record_many(films, Provenance(source="s", run="r", schema_version="v1"))
    claims = list(repo.now().claims())
    review(repo, claims[1].id, verdict="right", reviewer="before it was stale")
    repo.define(V2)
    studio.open("inbox", graph=repo.graph, queue="stale")
    size, items = studio.main.locator("[aria-current] .size"), studio.main.locator(".item")
    expect(size).to_have_text("23")
    press(studio, "Record verdict")
    studio.form.get_by_role("radio", name="right").check()
    studio.save("Save verdict")
    expect(size).to_have_text("22")
    expect(items.first).to_contain_text("film 01")
    expect(items.first).to_be_focused()

    studio.page.keyboard.press("c")
    expect(studio.form.get_by_label("confidence")).to_be_focused()
    studio.page.keyboard.type("0.9")
    studio.save("Save correction")
    studio.page.reload()
    expect(size).to_have_text("21")
    assert next(repo.now().claims(subject="film 01")).provenance.schema_version == "v2"
    for shown in (20, 22):
        press(studio, "Show more (22 in all)")
        expect(items).to_have_count(shown)
    expect(items.last).to_contain_text(re.compile("film 00.*reviewed"))


def test_an_outcome_keeps_its_note_and_every_part_of_the_page_follows(studio, repo, say):
    claim = say("gateway", "mitigated-by", "restarting")
    for n, outcome in enumerate(["failure", "failure", "failure", "success", "success", None]):
        usage.record_use(repo, f"INC-{n}", claims=[claim.id])
        if outcome:
            usage.record_outcome(repo, f"INC-{n}", outcome, note=f"note {n}")
    studio.open("inbox", graph=repo.graph, queue="misleading")
    expect(studio.main).to_contain_text("Success rate 40% over 5 outcomes")
    studio.main.get_by_text("Work and outcomes").click()
    studio.main.locator(".use", has_text="INC-0").get_by_role("button").click()
    studio.form.get_by_role("radio", name="success").check()
    studio.save("Save outcome")
    expect(studio.main).to_contain_text("Nothing is misleading")
    (use,) = usage.lineage(repo.now(), work="INC-0").uses
    assert (use.outcome, use.note) == ("success", "note 0")


def test_a_verdict_lands_on_the_version_of_a_source_that_is_shown(studio, repo, say):
    old = say("Alien", "genre", "comedy", source="wiki")
    new = say("Alien", "year", 1979, source=Source(name="wiki", text="Alien (1979)"), run="later")
    studio.open("search", graph=repo.graph, source=old.provenance.source_id)
    press(studio, "Record verdict")
    studio.form.get_by_role("radio", name="wrong").check()
    studio.save("Save verdict")
    assert [each.source_digest or None for each in reviews(repo.now(), source="wiki")] == [None]
    marked = studio.part("Claims that cite this version").get_by_role("listitem")
    expect(marked.filter(has_text="judged wrong")).to_contain_text("comedy")

    studio.open("search", graph=repo.graph, source=new.provenance.source_id, as_of=old.commit)
    expect(studio.main).to_contain_text("This is the last one recorded by then")
    expect(studio.main).to_contain_text("recorded without its text")


def test_undoing_a_wrong_sources_reading_spares_corrections_and_other_sources(studio, repo, say):
    misread = say("Alien", "year", 1997, source="wiki")
    junk = say("Alien", "genre", "comedy", source="wiki")
    say("Alien", "rating", "R", source="imdb")
    review(repo, source="wiki", verdict="wrong", reviewer="audit")
    repo.supersede(misread.id, Correction(object=1979), Provenance(run="mend"))
    studio.open("inbox", graph=repo.graph, queue="wrong")
    press(studio, "Undo its reading")
    expect(studio.form).to_contain_text("This will retract 1 claim")
    studio.save("Undo the reading")
    expect(studio.main).to_contain_text("Nothing active is judged wrong")
    assert repo.now().get(junk.id).status == "retracted"
    assert believed(repo, "Alien") == [("rating", "R"), ("year", 1979)]
    assert repo.now().get_run("read-1").reverted_by is None
