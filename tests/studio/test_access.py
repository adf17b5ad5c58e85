"""Tokens, roles, restarts and lost replies, as a reviewer meets them."""

import re
from urllib.parse import urlsplit

import pytest

from chromium import chromium, page  # noqa: F401
from quoth.review import reviews
from quoth.tokens import create_token, revoke_token
from story import OPEN, by, say

expect = pytest.importorskip("playwright.sync_api").expect

SECOND = "the-token-of-the-second-start"


@pytest.fixture
def claim(repo):
    repo.define(OPEN)
    return repo.record(say("api", "calls", "db"), by())


def begin_a_verdict(studio):
    studio.main.get_by_role("button", name="Record verdict").click()
    studio.form.get_by_role("radio", name="right").check()
    studio.form.get_by_label("Note").fill("Checked the logs")
    studio.settle()


def test_a_form_outlives_a_restart_and_no_tab_hands_on_a_dead_token(studio, serve, repo, claim):
    tab = studio.page
    with serve(repo) as studio.site:
        studio.open("search", claim=claim.id)
        begin_a_verdict(studio)
        studio.form.get_by_label("Your name").fill("audit")
    with serve(repo, port=urlsplit(studio.site).port, token=SECOND):
        new = tab.context.new_page()
        new.goto(tab.url)
        expect(new.get_by_label("Address or token")).to_be_visible()
        expect(new.get_by_role("alert")).to_have_count(0)
        new.close()

        studio.form.get_by_role("button", name="Save verdict").click()
        expect(studio.form.get_by_role("alert")).to_contain_text("What you typed is kept")
        studio.form.get_by_label("Address or token").fill(f"{studio.site}/#token={SECOND}")
        studio.save("Save verdict")
    assert [each.note for each in reviews(repo.now(), claim.id)] == ["Checked the logs"]
    studio.forgive(401)


def test_an_old_tab_takes_the_token_of_the_tab_that_a_restart_opened(studio, serve, repo, claim):
    with serve(repo) as studio.site:
        studio.open("search", claim=claim.id)
        begin_a_verdict(studio)
    with serve(repo, port=urlsplit(studio.site).port, token=SECOND):
        new = studio.page.context.new_page()
        new.goto(f"{studio.site}/#token={SECOND}")
        expect(new.get_by_role("heading", name="Needs review")).to_be_visible()
        studio.save("Save verdict")
    assert len(reviews(repo.now(), claim.id)) == 1
    studio.forgive(401)


def test_saving_again_after_a_lost_reply_records_once(studio, repo, claim):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    studio.open("search", graph=repo.graph, claim=claim.id)
    begin_a_verdict(studio)
    studio.form.get_by_label("Your name").fill("audit")
    studio.page.route(re.compile(r"/api/review\?graph=[^&]+$"), lose_the_reply, times=1)
    studio.form.get_by_role("button", name="Save verdict").click()
    expect(studio.form.get_by_role("alert")).to_contain_text("did not answer")
    assert len(reviews(repo.now(), claim.id)) == 1
    studio.save("Save verdict")
    assert len(reviews(repo.now(), claim.id)) == 1
    studio.forgive("ERR_FAILED")


def test_a_named_token_stays_signed_in_and_signs_what_it_may_write(studio, serve, repo, claim):
    tab, name = studio.page, f"{repo.graph}-audit"
    secret = create_token(repo, name, role="review", graphs=[repo.graph]).token
    with serve(repo) as studio.site:
        tab.goto(f"{studio.site}/#/search?claim={claim.id}")
        tab.get_by_label("Address or token").fill(secret)
        tab.keyboard.press("Enter")
        expect(studio.main.get_by_role("button")).to_have_text(["Record verdict"])
        expect(tab.get_by_label("Graph").locator("option")).to_have_text([repo.graph])
        studio.settle()
    with serve(repo, port=urlsplit(studio.site).port, token=SECOND):
        tab.evaluate("() => sessionStorage.clear()")
        tab.reload()
        begin_a_verdict(studio)
        expect(studio.form.get_by_label("Your name")).to_have_count(0)
        studio.save("Save verdict")
        assert [each.reviewer for each in reviews(repo.now(), claim.id)] == [name]

        tab.get_by_role("button", name=f"Signed in as {name}").click()
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.get_by_label("Address or token")).to_be_visible()
        assert tab.evaluate("() => localStorage.getItem('quoth.token')") is None


def test_a_token_for_a_pattern_opens_a_graph_and_is_told_when_it_is_revoked(studio, repo, claim):
    tab, name = studio.page, f"{repo.graph}-team"
    studio.token = create_token(repo, f"{name}-0", role="read", graphs=[f"{name}*"]).token
    studio.open()
    expect(studio.main).to_contain_text("No graph that this token opens")
    studio.main.get_by_role("button", name="Sign out").click()
    secret = create_token(repo, name, role="review", graphs=[f"{repo.graph}*"]).token
    tab.get_by_label("Address or token").fill(secret)
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Graph")).to_have_value(repo.graph)

    studio.open("search", graph=repo.graph, claim=claim.id)
    begin_a_verdict(studio)
    revoke_token(repo, name)
    # The server trusts a token for a moment after it last read it.
    address, bearer = f"{studio.site}/api/log?graph={repo.graph}", f"Bearer {secret}"
    while tab.request.get(address, headers={"Authorization": bearer}).ok:
        tab.wait_for_timeout(100)
    studio.form.get_by_role("button", name="Save verdict").click()
    expect(studio.form.get_by_role("alert")).to_contain_text("This token was revoked")
    studio.forgive(401, 403)


@pytest.mark.parametrize("because", ["This server is read-only", "your token has read"])
def test_where_nothing_may_be_written_no_act_is_offered(studio, serve, demo, because):
    if "token" in because:
        studio.sign_in(demo, "read")
    (claim,) = demo.now().claims(source="PM-2117")
    with serve(demo, read_only="server" in because) as studio.site:
        for view, parameters in [
            ("runs", {"run": "renewal-88"}),
            ("draft", {"name": "gift-cards"}),
            ("entity", {"name": "checkout-api"}),
            ("search", {"claim": claim.id}),
            ("inbox", {"queue": "stale"}),
        ]:
            studio.open(view, **parameters)
            expect(studio.main.locator(":is(button:not(.inline), input):visible")).to_have_count(0)
        expect(studio.main).to_contain_text(because)
