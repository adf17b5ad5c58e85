"""A reviewer's work in Studio, in a real browser, on the demo's graph."""

import random
import re

import pytest

from chromium import chromium, page  # noqa: F401
from quoth.review import reviews

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

CAUSE = "checkout-api caused-by expired internal CA cert"
QUOTE = "The root cause was an expired internal CA certificate"


def the(repo, **filters):
    (claim,) = repo.now().claims(kind=None, **filters)
    return claim


def test_a_reviewer_searches_goes_back_follows_why_to_the_source_and_reviews(studio, demo):
    tab, main, head = studio.page, studio.main, demo.now().commit
    studio.enter()
    tab.get_by_role("link", name="Search").click()
    tab.get_by_role("searchbox").fill("expired cert")
    tab.keyboard.press("Enter")
    row = studio.side.get_by_role("listitem").filter(has_text=CAUSE)
    expect(row).to_contain_text(re.compile(r"fact.*active.*PM-2117.*load-bearing.*score \d"))
    row.get_by_role("link", name=CAUSE).click()
    expect(main.locator("mark")).to_have_text(QUOTE)
    expect(studio.part("Receipt")).to_contain_text("extraction-029")
    expect(studio.part("Versions").locator("ins")).to_have_text(["0.9", "v2"])
    expect(studio.part("Usage")).to_contain_text("Informed 4 pieces of work")

    tab.get_by_role("button", name="As of now").click()
    tab.get_by_label("Date", exact=True).fill("2025-03-31")
    tab.get_by_role("button", name="Go to date").click()
    expect(tab.get_by_role("region", name="Earlier moment")).to_contain_text("5 Mar 2025")
    expect(studio.part("Receipt")).to_contain_text("extraction-014")
    expect(studio.part("Reviews")).to_contain_text("The past cannot be changed")
    expect(main).not_to_contain_text("confidence")

    main.get_by_role("link", name="Why is this believed?").click()
    main.get_by_role("group", name="Derivation").get_by_role("link", name="PM-2117").click()
    expect(main.get_by_role("heading", name="PM-2117: checkout outage")).to_be_visible()
    expect(main.get_by_role("cell", name="09:59")).to_be_visible()
    assert "as_of=2025-03-31" in tab.url
    assert demo.now().commit == head

    tab.get_by_role("link", name="Return to now").click()
    main.get_by_role("button", name="Record verdict").click()
    studio.form.get_by_role("radio", name="right").check()
    studio.form.get_by_label("Note").fill("Complete")
    studio.save("Save verdict")
    expect(studio.part("Reviews").get_by_role("listitem")).to_contain_text("Complete")
    (made,) = reviews(demo.now(), source="PM-2117")
    assert (made.verdict, made.reviewer, made.note) == ("right", "audit", "Complete")


def test_a_shared_address_holds_no_token_and_opens_the_same_view(studio, demo):
    tab = studio.page
    studio.open("entity", name="checkout-api", as_of="2025-03-31")
    shared = tab.url
    assert "token" not in shared
    assert f"graph={demo.graph}" in shared

    beside = tab.context.new_page()
    beside.goto(shared)
    expect(beside.get_by_role("heading", name="checkout-api")).to_be_visible()
    beside.close()

    tab.evaluate("() => sessionStorage.clear()")
    tab.reload()
    tab.get_by_label("Address or token").fill("not-the-token")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("refused that token")
    assert "401" in studio.errors.pop()
    tab.get_by_label("Address or token").fill(studio.token)
    tab.keyboard.press("Enter")
    expect(studio.main.locator(".value")).to_have_text(
        ["expired internal CA cert", "payments-gateway", "Service", "payments team", "3"]
    )


def test_why_draws_every_kind_the_same_way_and_says_what_depth_leaves_out(studio, demo):
    main = studio.main
    studio.open("why", id=the(demo, predicate="certificate").id)
    drawing = main.get_by_role("group", name="Derivation")
    whole = drawing.inner_html()
    nodes = drawing.get_by_role("link").evaluate_all(
        """links => links.map(a => ({
            kind: a.querySelector("b").textContent,
            shape: a.querySelector("path").getAttribute("d"),
            box: a.getBoundingClientRect().toJSON()}))"""
    )
    shapes = {node["kind"]: node["shape"] for node in nodes}
    kinds = "source atom candidate decision fact proposal gate intent effect"
    assert set(shapes) == set(kinds.split())
    assert len(set(shapes.values())) == len(shapes)
    assert (nodes[0]["kind"], nodes[-1]["kind"]) == ("source", "fact")
    assert nodes[0]["box"]["top"] < nodes[-1]["box"]["top"]
    expect(drawing).to_contain_text("prefer-live-evidence")

    main.get_by_label("View depth").select_option("2")
    expect(main).to_contain_text("Left out: 11 claims and 3 sources")
    main.get_by_label("View depth").select_option("")
    expect(main).to_contain_text("Nothing is left out")
    assert drawing.inner_html() == whole

    drawing.get_by_role("link", name="the probe").click()
    expect(main.get_by_role("heading", level=1)).to_have_text("payments-gateway trusts the probe")
    expect(drawing.get_by_role("link")).to_have_count(7)
    expect(studio.part("What rests on it")).to_contain_text("certificate expiring")


def test_in_any_layout_inputs_are_above_their_users_and_nothing_overlaps(studio):
    studio.open("why")
    rng, graphs = random.Random(9), []
    for size in range(1, 60, 3):
        pairs = {(n, rng.randrange(n)) for n in range(1, size) for _ in range(rng.randint(1, 3))}
        graphs.append([list(range(size)), [{"from": a, "to": b} for a, b in sorted(pairs)]])
    drawn = studio.page.evaluate(
        """async graphs => {
            const { layOut, NODE } = await import("/studio/views/layout.js");
            return graphs.map(g => layOut(...g)).map(l => [NODE, l.width, [...l.centres.values()]]);
        }""",
        graphs,
    )
    for (_, edges), (node, width, centres) in zip(graphs, drawn, strict=True):
        assert all(centres[edge["from"]]["y"] < centres[edge["to"]]["y"] for edge in edges)
        for index, a in enumerate(centres):
            assert node["width"] / 2 <= a["x"] <= width - node["width"] / 2
            beside = [b for b in centres[:index] if b["y"] == a["y"]]
            assert all(abs(a["x"] - b["x"]) >= node["width"] for b in beside)


def test_a_run_shows_its_tree_beside_a_diff_whose_lines_open_receipts(studio):
    studio.open("runs", run="renewal-88")
    steps = studio.part("Process tree").get_by_role("link")
    expect(steps).to_have_count(9)
    expect(studio.main.locator(".removed")).to_contain_text("certificate expiring")
    failed = steps.filter(has_text="failed")
    expect(failed).to_have_text(re.compile(r"First attempt.*5\.0 s"))
    failed.click()
    expect(studio.part("Details")).to_contain_text("ca-api did not answer")
    studio.part("Changes in First attempt").get_by_role("link", name="timed out").click()
    expect(studio.part("Receipt")).to_contain_text("renewal-88.first-attempt")


def test_an_entity_shows_each_value_in_turn_and_who_set_it(studio):
    studio.open("entity", name="checkout-api")
    replicas = studio.main.locator(".timeline").filter(has_text="replicas")
    expect(replicas.locator(".value")).to_have_text(["6", "12", "6", "3"])
    oldest = replicas.get_by_role("listitem").last
    expect(oldest).to_contain_text(
        re.compile("by catalogue-sync · services.csv.* · catalogue-sync-1")
    )
    expect(oldest).to_contain_text("15 Jan 2025 to")
    expect(studio.part("Pointing at it")).to_contain_text("depends-on itstorefront")


def test_the_demo_fills_the_dashboard_and_every_queue_of_the_inbox(studio):
    studio.enter()
    expect(studio.part("Usage funnel").locator("strong")).to_have_text(["5", "3", "3"])
    expect(studio.main.locator(".totals")).to_contain_text(
        re.compile("before aliases.*their steps")
    )
    expect(studio.part("Most used")).to_contain_text("load-bearing")
    expect(studio.part("Needs review").locator(".size")).to_have_text([re.compile("^[1-9]")] * 6)
    studio.part("Commits over time").get_by_role("link", name="Jan 2025").click()
    expect(studio.part("Needs review")).to_contain_text("Conflicts0")
    expect(studio.main.locator(".totals dd").first).to_have_text("15")

    studio.open("inbox", queue="stale")
    expect(studio.part("Stale")).to_contain_text("Under schema v1; v2 is newer.")
    expect(studio.part("Stale")).to_contain_text("Rests on 1 claim that ended.")
    for key in ("ArrowDown", "Enter"):
        studio.page.keyboard.press(key)
    expect(studio.main).to_contain_text("It fails 1 check")
    faults = studio.part("Failed checks")
    expect(faults).to_contain_text("every service has an ownerIt adds 1 fault, and mends 1.")
    expect(faults.locator("tbody")).to_contain_text(["gift-cards", "storefront"])


def test_a_claim_can_be_found_and_reviewed_by_keyboard_alone(studio, demo):
    tab, keys = studio.page, studio.page.keyboard
    studio.open("why")
    keys.press("/")
    expect(tab.get_by_role("searchbox")).to_be_focused()
    keys.type("fraud-check")
    keys.press("Enter")
    expect(studio.side.locator(".score").first).to_be_visible()
    # The entity of that name comes first, and then its claim.
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
    button = studio.main.get_by_role("button", name="Record verdict")
    expect(button).to_be_visible()
    studio.settle()
    for _ in range(40):
        if not button.evaluate("button => button === document.activeElement"):
            keys.press("Tab")
    for key in ("Enter", "ArrowRight", "Tab", "Tab", "Tab", "q", "a", "Enter"):
        keys.press(key)
    expect(tab.locator("#toast")).to_have_text("The verdict is recorded.")
    (made,) = reviews(demo.now(), the(demo, object="fraud-check").id)
    assert (made.verdict, made.reviewer) == ("wrong", "qa")


def test_every_view_fits_a_phone_and_the_theme_follows_the_system_until_chosen(studio, demo):
    tab, cause = studio.page, the(demo, source="PM-2117")
    tab.set_viewport_size({"width": 360, "height": 740})
    for view, parameters in [
        ("", {"as_of": "2025-03-31"}),
        ("search", {"q": "certificate"}),
        ("search", {"claim": cause.id}),
        ("search", {"source": cause.provenance.source_id}),
        ("why", {"id": the(demo, predicate="certificate").id}),
        ("runs", {"run": "renewal-88"}),
        ("entity", {"name": "checkout-api"}),
        ("inbox", {}),
        ("draft", {"name": "gift-cards"}),
        ("ask", {"question": "What broke checkout-api?", "draft": "gift-cards"}),
        ("inbox", {"queue": "misleading"}),
        ("ask", {"cypher": "MATCH (a)-[r]->(b) RETURN a, r, b"}),
        ("work", {"name": "shop/infra#212"}),
    ]:
        studio.open(view, **parameters)
        assert studio.side.is_visible() != studio.main.is_visible()
        panes = tab.locator("html, #side, #main")
        assert not panes.evaluate_all("all => all.some(e => e.scrollWidth > e.clientWidth)"), view

    def is_dark():
        colour = tab.evaluate("() => getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour))) < 64

    assert not is_dark()
    tab.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.get_by_role("button", name="Switch between light and dark").click()
    tab.reload()
    assert not is_dark()
