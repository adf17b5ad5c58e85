"""Studio with markup for data, with too much data, with none, and with no server."""

import os

import pytest

from chromium import chromium, page  # noqa: F401
from quoth import Provenance, QuothError, Schema, Source, Statement, usage
from quoth.erase import erase
from quoth.review import review

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=/none onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
SCHEMA = Schema(version="v1", predicates={"*": {"fields": {"*": {}}}})
BY = Provenance(source="crawl", run="crawl-1", schema_version="v1")


@pytest.mark.slow
def test_markup_stays_text_in_every_view(studio, repo):
    text = f"# Title\n\n{MARKUP}\n\n[a](javascript:alert(1)) ![b](/none.png) [c]({studio.site})"
    source = Source(name=MARKUP, text=text, uri="javascript:alert(1)")
    said = Statement(
        subject=MARKUP, predicate=MARKUP, object=MARKUP, fields={MARKUP: 2**62 + 1}, quote=MARKUP
    )
    repo.define(SCHEMA)
    by = Provenance(source=source, run=MARKUP, agent=MARKUP, schema_version="v1")
    claim = repo.record(said, by)
    repo.record(Statement(subject=MARKUP, predicate=MARKUP, object=f"{MARKUP}!"), by)
    review(repo, claim.id, verdict="wrong", reviewer=MARKUP, note=MARKUP)
    usage.record_use(repo, MARKUP, claims=[claim.id])
    repo.draft("marked").record(Statement(subject=MARKUP, predicate="b", quote=MARKUP), by)

    for view, parameters in [
        ("", {}),
        ("inbox", {"queue": "wrong"}),
        ("ask", {"cypher": "MATCH (a)-[r]->(b) RETURN a, r, b, a.name"}),
        ("ask", {"question": "document title"}),
        ("draft", {"name": "marked"}),
        ("why", {"id": claim.id}),
        ("runs", {"run": MARKUP}),
        ("entity", {"name": MARKUP}),
        ("work", {"name": MARKUP}),
        ("search", {"q": MARKUP, "claim": claim.id}),
        ("search", {"source": claim.provenance.source_id}),
    ]:
        studio.open(view, graph=repo.graph, **parameters)
        expect(studio.main).to_contain_text(MARKUP)
        expect(studio.page.locator("#panes :is(img, script, [href^=javascript])")).to_have_count(0)
        assert studio.page.title() != "ran"
        if "claim" in parameters:
            expect(studio.part("Fields")).to_contain_text("4611686018427387905")
    document = studio.main.locator(".markdown")
    expect(document).to_contain_text(MARKUP)
    expect(document.get_by_role("link")).to_have_text(["c"])


def test_the_policy_refuses_markup_made_from_text(studio):
    studio.open("why")
    with pytest.raises(Exception, match="TrustedHTML"):
        studio.page.evaluate("() => { document.body.innerHTML = '<b>bold</b>' }")
    studio.page.wait_for_load_state("networkidle")
    assert all("TrustedHTML" in error for error in studio.errors)
    studio.errors.clear()
    for path in ("/", "/studio/index.html"):
        policy = studio.page.request.get(studio.site + path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


def test_long_lists_page_and_a_drawing_says_what_it_left_out(studio, repo):
    repo.define(SCHEMA)
    with repo.transaction(BY) as transaction:
        links = [Statement(subject="hub", predicate="links", object=f"p{n}") for n in range(70)]
        inputs = [transaction.record(link).id for link in links]
        total = Statement(subject="site", predicate="is-big", rule="count", derived_from=inputs)
        root = transaction.record(total).id

    studio.open("why", graph=repo.graph, id=root)
    expect(studio.main.locator(".node.fact")).to_have_count(60)
    expect(studio.main).to_contain_text("Left out: 11 claims")

    studio.open("entity", graph=repo.graph, name="hub")
    values = studio.main.locator(".value")
    for shown in (10, 60):
        expect(values).to_have_count(shown)
        studio.main.get_by_role("button", name="Show more (70 in all)").click()
    expect(values).to_have_text([f"p{n}" for n in reversed(range(70))])

    for parameters in ({}, {"q": "links"}):
        studio.open("search", graph=repo.graph, **parameters)
        rows = studio.side.get_by_role("listitem")
        expect(rows).to_have_count(25)
        studio.side.get_by_role("button", name="Show more").click()
        expect(rows).to_have_count(50)
        assert len(set(rows.locator(".statement").all_inner_texts())) == 50


def test_empty_and_failed_views_say_what_to_do(studio):
    tab, main = studio.page, studio.main
    studio.open("search", q="zeppelin")
    expect(studio.side).to_contain_text("Try other words")
    studio.open(as_of=0)
    expect(main).to_contain_text("Choose a later moment")
    assert studio.errors == []

    studio.open("entity", name="order-queue", as_of="2025-02-01")
    main.get_by_role("link", name="Look at the present").click()
    expect(main).to_contain_text("platform team")

    tab.context.set_offline(True)
    tab.get_by_role("link", name="Runs").click()
    expect(main.get_by_role("alert")).to_contain_text("quoth serve is still running")
    tab.context.set_offline(False)
    main.get_by_role("button", name="Try again").click()
    expect(main).to_contain_text("Choose a run")
    assert all(error.startswith("Failed to load resource") for error in studio.errors)
    studio.errors.clear()


def test_a_long_name_never_widens_a_phone(studio, repo):
    long = "https://example.org/" + "path" * 40
    repo.define(SCHEMA)
    by = Provenance(
        source=Source(name=long, uri=long, text=f"<{long}>"),
        run=long,
        agent=long,
        schema_version="v1",
    )
    claim = repo.record(Statement(subject=long, predicate=long, object=f"{long}/2", quote=long), by)
    usage.record_use(repo, long, claims=[claim.id])
    repo.draft("long").record(Statement(subject=long, predicate="b", quote=long), by)
    review(repo, source=long, verdict="wrong", reviewer=long)
    studio.page.set_viewport_size({"width": 360, "height": 740})
    for view, parameters in [
        ("", {}),
        ("inbox", {"queue": "wrong"}),
        ("search", {}),
        ("search", {"claim": claim.id}),
        ("search", {"source": claim.provenance.source_id}),
        ("runs", {"run": long}),
        ("entity", {"name": long}),
        ("work", {"name": long}),
        ("ask", {"in": "cypher"}),
        ("ask", {"question": long}),
        ("draft", {"name": "long"}),
    ]:
        studio.open(view, graph=repo.graph, **parameters)
        links = studio.page.locator("a:visible:not(svg a)")
        assert (
            max(links.evaluate_all("all => all.map(a => a.getBoundingClientRect().right)")) <= 360
        ), view


def test_what_was_erased_says_so_and_offers_no_act(studio, repo):
    repo.define(SCHEMA)
    by = BY.model_copy(update={"source": Source(name="letter", text="A secret.")})
    claim = repo.record(Statement(subject="Ann", predicate="knows", object="secret"), by)
    derived = Statement(subject="case", predicate="is-open", rule="any", derived_from=[claim.id])
    rests = repo.record(derived, BY)
    studio.open("search", graph=repo.graph, claim=claim.id)
    expect(studio.main).to_contain_text("secret")

    erase(repo, source="letter", agent="privacy", reason="Asked for")
    for view, parameters in [
        ("why", {"id": rests.id}),
        ("runs", {"run": BY.run}),
        ("search", {"source": claim.provenance.source_id}),
        ("search", {"claim": claim.id, "as_of": claim.commit}),
        ("search", {"claim": claim.id}),
    ]:
        studio.open(view, graph=repo.graph, **parameters)
        expect(studio.main).to_contain_text("erased", ignore_case=True)
        expect(studio.page.locator("#panes")).not_to_contain_text("secret")
    expect(studio.main.get_by_role("button")).to_have_count(0)


def test_search_by_meaning_finds_other_words_and_survives_a_failed_download(
    studio, repo, monkeypatch
):
    try:
        from quoth.search import models

        models.embedder()
    except (ImportError, QuothError) as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    repo.define(SCHEMA)
    said = [("Rex", "is-a", "puppy"), ("tax", "is-due", "April")]
    repo.record_many([Statement(subject=s, predicate=p, object=o) for s, p, o in said], BY)
    studio.open("search", graph=repo.graph, q="young dog")
    expect(studio.side).to_contain_text("Nothing matches")
    studio.side.get_by_label("Match by").select_option("hybrid")
    expect(studio.side.get_by_role("listitem").first).to_contain_text("Rex is-a puppy")
    studio.open("ask", graph=repo.graph, question="young dog")
    expect(studio.main).to_contain_text("Nothing was found")
    studio.main.get_by_label("Also find by meaning").check()
    studio.main.get_by_role("button", name="Ask").click()
    expect(studio.part("Facts")).to_contain_text("Rex is-a puppy")

    repo.draft("pets").record(Statement(subject="Rex", predicate="eats", object="socks"), BY)
    studio.open("ask", graph=repo.graph, draft="pets", question="young dog socks", mode="hybrid")
    expect(studio.part("Facts")).to_contain_text("Rex is-a puppy")
    expect(studio.part("Facts")).to_contain_text("Rex eats socks")

    def offline(*_, **__):
        raise OSError("The network is down.")

    monkeypatch.setenv("QUOTH_EMBEDDER", "nobody/no-model")
    monkeypatch.setattr(models, "hf_hub_download", offline)
    studio.open("search", graph=repo.graph, q="tax", mode="hybrid")
    expect(studio.side.locator(".notice")).to_contain_text("by words only")
    expect(studio.side.locator(".notice")).to_contain_text("nobody/no-model")
    expect(studio.side).to_contain_text("tax is-due April")
    studio.forgive(404)
