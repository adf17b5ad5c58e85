"""Questions in plain words and in Cypher, and the drawing of entities."""

import re
from datetime import UTC, datetime

import pytest

from chromium import chromium, page  # noqa: F401
from quoth import Schema, Source, Unavailable
from quoth_server.studio import libraries
from story import OPEN, by, say

expect = pytest.importorskip("playwright.sync_api").expect

OWNER = "MATCH (s {name: 'checkout-api'})-[:`owned-by`]->(t) RETURN s.name, t.name"


def drawn(studio):
    return studio.main.get_by_role("group", name="Entities and relationships")


def test_a_question_gives_a_table_a_drawing_and_receipts_as_of_any_moment(studio):
    tab, main = studio.page, studio.main
    studio.open("ask", **{"in": "cypher"})
    expect(studio.part("Labels")).to_contain_text("Service4")
    main.get_by_label("Cypher").fill(OWNER)
    tab.keyboard.press("Control+Enter")
    expect(main.get_by_role("cell")).to_contain_text(["checkout-api", "checkout team"])
    expect(drawn(studio).get_by_role("link")).to_have_count(1)

    main.get_by_label("Cypher").fill("MATCH (still typing")
    tab.get_by_role("button", name="As of now").click()
    tab.get_by_label("Date", exact=True).fill("2025-03-31")
    tab.keyboard.press("Enter")
    main.get_by_role("cell", name="payments team").click()
    expect(main.get_by_label("Cypher")).to_have_value("MATCH (still typing")
    main.locator(".receipts").get_by_role("link", name="owned-by payments team").click()
    expect(studio.part("Receipt")).to_contain_text("catalogue-sync-1")


def test_a_question_is_about_now_and_not_the_time_of_the_last_commit(studio, repo):
    repo.define(OPEN)
    written, change = (datetime(year, 1, 1, tzinfo=UTC) for year in (2015, 2020))
    said = [say("Acme", "ceo", "Ann", valid_to=change), say("Acme", "ceo", "Bo", valid_from=change)]
    repo.record_many(said, by(), at=written)
    studio.open("ask", graph=repo.graph, cypher="MATCH ()-->(p) RETURN p.name ORDER BY p.name")
    expect(studio.part("Answer")).to_contain_text("1 row, as of commit 2, valid at")
    expect(studio.main.get_by_role("cell")).to_contain_text(["Bo"])
    studio.main.get_by_role("link", name="Show every period").click()
    expect(studio.main.get_by_role("cell")).to_contain_text(["Ann", "Bo"])


def test_every_example_and_label_can_be_asked_and_a_mistake_is_explained(studio):
    studio.open("ask", **{"in": "cypher"})
    for address in studio.main.locator(".guide a").evaluate_all("all => all.map(a => a.hash)")[:6]:
        studio.main.evaluate(
            "(main, to) => { main.replaceChildren(); location.hash = to }", address
        )
        expect(studio.part("Answer").get_by_role("table")).to_be_visible()
    studio.open("ask", cypher="MATCH (n) RETURN m")
    expect(studio.main.get_by_role("alert")).to_contain_text("`m` not defined")
    studio.open("ask", cypher="MATCH (n) DETACH DELETE n")
    expect(studio.main.get_by_role("alert")).to_contain_text("DELETE")
    studio.forgive(422)


def test_an_example_replaces_what_was_typed_and_no_map_passes_for_a_node(studio):
    studio.open("ask", **{"in": "cypher"})
    example, box = studio.main.locator(".example").first, studio.main.get_by_label("Cypher")
    example.click()
    box.fill("something else")
    example.click()
    expect(box).to_have_value(example.inner_text())
    studio.open("ask", cypher="RETURN {`$type`: 'node'} AS `$type`, [{`$type`: 'path'}] AS b")
    cells = ['{"$type":"node"}', '[{"$type":"path"}]']
    expect(studio.main.get_by_role("cell")).to_contain_text(cells)


def test_a_row_and_a_question_in_plain_words_show_quotes_pages_and_disputes(studio, repo):
    repo.define(Schema(version="paged", predicates={"owned-by": {"cardinality": "one"}}))
    for name, text, team in [
        ("old.pdf", "Checkout belongs to Payments.", "Payments"),
        ("new.pdf", "Contents\fCheckout belongs to Retail.", "Retail"),
    ]:
        said = say("Checkout", "owned-by", team, quote=f"belongs to {team}")
        repo.record(said, by(Source(name=name, text=text), schema_version="paged"))
    last = repo.now().commit
    studio.open("ask", graph=repo.graph, cypher="MATCH ()-->(team) RETURN team.name")
    studio.main.get_by_role("row", name="Retail disputed").click()
    expect(studio.main.locator(".cited").first).to_contain_text("belongs to Retailnew.pdf · page 2")
    expect(studio.part("Disputed by")).to_contain_text("belongs to Payments")

    studio.main.get_by_role("link", name="Plain words").click()
    studio.main.get_by_label("Question").fill("Who owns Checkout?")
    studio.page.keyboard.press("Enter")
    expect(studio.part("Facts").locator(".cited")).to_have_text(
        [re.compile("owned-by Retail.*disputed.*belongs to Retail.*page 2")]
    )
    studio.part("Passages").get_by_role("link", name="new.pdf").click()
    expect(studio.main.locator("mark").first).to_be_visible()
    assert repo.now().commit == last


def test_an_answer_is_compared_with_an_earlier_moment_and_saved_as_a_watch(studio, repo):
    repo.define(OPEN)
    first = repo.record(say("api", "cell", 1), by())
    repo.record(say("api", "cell", 2), by(run="resize"))
    studio.sign_in(repo, "review")
    studio.open("ask", graph=repo.graph, cypher="MATCH (n) RETURN n.cell AS size")
    studio.main.get_by_label("Changes since").fill(str(first.commit))
    studio.page.keyboard.press("Enter")
    expect(studio.main.locator("tr.removed").get_by_role("cell").nth(1)).to_have_text("1")
    studio.main.locator("tr.added").click()
    expect(studio.main.locator(".receipts:visible")).to_contain_text(
        "was recordedcommit 3 · resize"
    )

    studio.main.get_by_role("button", name="Save as a check or watch").click()
    studio.form.get_by_role("radio", name="Watch").check()
    studio.form.get_by_label("Name", exact=True).fill("the size")
    studio.save("Save")
    (saved,) = repo.now().check()
    assert (saved.kind, saved.name, saved.rows[0]["row"]) == ("watch", "the size", {"size": 2})


def test_an_entity_leads_with_beliefs_and_its_neighbourhood_grows_by_a_click(studio):
    studio.open("entity", name="storefront")
    assert studio.main.get_by_role("region").first.get_attribute("aria-label") == "What is believed"
    expect(studio.part("What is believed")).not_to_contain_text("billing-db")
    entities = drawn(studio).get_by_role("button")
    expect(entities).to_have_count(3)
    drawn(studio).get_by_role("button", name="checkout-api").locator("circle").click()
    expect(entities.filter(has_text="basket-store")).to_be_visible()
    boxes = [each.bounding_box() for each in entities.locator("circle").all()]
    places = [complex(box["x"], box["y"]) for box in boxes]
    assert min(abs(a - b) for n, a in enumerate(places) for b in places[:n]) > 2 * boxes[0]["width"]
    drawn(studio).get_by_role("link", name="depends-on basket-store").press("Enter")
    expect(studio.part("Receipt")).to_contain_text("Architecture notes")


def test_a_hub_is_drawn_a_little_at_a_time_up_to_a_limit(studio, repo):
    repo.define(OPEN)
    repo.record_many([say("hub", "links", f"page {n}") for n in range(120)], by())
    studio.open("entity", graph=repo.graph, name="hub")
    for count in (13, 25, 37, 49, 61, 73):
        expect(drawn(studio).get_by_role("button")).to_have_count(count)
        drawn(studio).get_by_role("button", name="hub").press("Enter")
    expect(studio.part("Neighbourhood")).to_contain_text("A drawing holds 80 entities")


def test_without_the_layout_library_the_rest_of_the_page_works(studio, monkeypatch):
    def unreachable():
        raise Unavailable("Cannot fetch d3-7.9.0.jar.")

    with monkeypatch.context() as patch:
        patch.setattr(libraries, "d3", unreachable)
        studio.open("entity", name="storefront")
    expect(studio.part("What is believed")).to_contain_text("checkout-api")
    expect(studio.part("Neighbourhood")).to_contain_text("could not be fetched")
    studio.part("Neighbourhood").get_by_role("button", name="Try again").click()
    expect(drawn(studio)).to_be_visible()
    studio.forgive(503)
