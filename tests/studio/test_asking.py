"""Questions in Cypher, and the drawing of entities."""

from datetime import UTC, datetime

import pytest

from chromium import chromium, page  # noqa: F401
from quoth import Unavailable
from quoth_server.studio import libraries
from story import OPEN, by, say

expect = pytest.importorskip("playwright.sync_api").expect

OWNER = "MATCH (s {name: 'checkout-api'})-[:`owned-by`]->(t) RETURN s.name, t.name"


def drawn(studio):
    return studio.main.get_by_role("group", name="Entities and relationships")


def test_a_question_gives_a_table_a_drawing_and_receipts_as_of_any_moment(studio):
    tab, main = studio.page, studio.main
    studio.open("ask")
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
    studio.open("ask")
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
