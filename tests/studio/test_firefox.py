"""The main path in Firefox, driven by Mozilla's Marionette: Playwright needs its own build."""

import os
import shutil
import socket

import pytest

from quoth import beliefs
from story import OPEN, by, say

OFFLINE = {
    # No name resolves, so only the server on 127.0.0.1 can be reached.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture
def firefox(tmp_path):
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    try:
        from marionette_driver.marionette import Marionette
    except ImportError:
        missing("needs marionette-driver: pip install -e '.[dev]'")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        missing("needs Firefox on PATH: apt-get install firefox-esr")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = Marionette(
        "127.0.0.1",
        port,
        bin=os.path.realpath(program),
        headless=True,
        prefs=OFFLINE,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "gecko.log"),
    )
    try:
        browser.start_session()
        browser.timeout.implicit = 60
        browser.set_window_rect(width=1400, height=1000)
        yield browser
    finally:
        browser.cleanup()


def test_a_reviewer_asks_opens_a_receipt_corrects_and_goes_back(firefox, serve, repo):
    def find(path):
        return firefox.find_element("xpath", f"//body[not(.//*[@aria-busy])]{path}")

    repo.define(OPEN)
    wrong = repo.record(say("Alien", "director", "human"), by())
    with serve(repo, token="the-token-for-firefox") as site:
        firefox.navigate(f"{site}/#token=the-token-for-firefox")
        find("//nav/a[.='Ask']").click()
        find("//nav/a[.='Cypher']").click()
        find("//textarea").send_keys("MATCH (a)-[:director]->(b) RETURN a.name, b.name")
        find("//button[.='Ask']").click()
        assert find("//*[@aria-label='Alien director human']").is_displayed()
        find("//button[.='1 claim']").click()
        find("//tr//a[contains(., 'Alien director human')]").click()

        find("//button[.='Correct']").click()
        box = find("//dialog//label[.='Object']/input")
        box.clear()
        box.send_keys("Ridley Scott")
        assert find("//dialog//ins").text == "Ridley Scott"
        find("//label[.='Your name']/input").send_keys("audit")
        find("//button[.='Save correction']").click()
        find("//h1[contains(., 'Ridley Scott')]/a[.='Alien']").click()
        assert find("//*[@role='button'][@aria-label='Ridley Scott']").is_displayed()

        firefox.navigate(f"{firefox.get_url()}&as_of={wrong.commit}")
        assert find("//*[@aria-label='What is believed']//a[.='human']").is_displayed()
    assert [each.object for each in beliefs.beliefs(repo.now())] == ["Ridley Scott"]
