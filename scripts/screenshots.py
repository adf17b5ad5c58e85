"""Retake the pictures of docs/studio.md. Needs Chromium, and the `dev` extra.

Run `quoth demo`, start `quoth serve --graph demo`, and give this script the address that it prints.
"""

import shutil
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"

QUESTION = """MATCH (service:Service)-[:`depends-on`]->(needed)-[:`owned-by`]->(team)
RETURN service.name AS service, needed.name AS needs, team.name AS owner"""


def take(page: Page, name: str, height: int, theme: str = "light") -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    page.emulate_media(color_scheme="dark" if theme == "dark" else "light")
    page.wait_for_load_state("networkidle")
    page.wait_for_function("() => !document.querySelector('.loading, [aria-busy]')")
    page.screenshot(path=IMAGES / f"studio-{name}.png")


def main(address: str) -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        page = playwright.chromium.launch(executable_path=program, args=[only_loopback]).new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        page.get_by_text("Needs review").wait_for()

        def visit(view: str, **parameters: str) -> None:
            page.goto(f"{address.partition('#')[0]}#/{view}?{urlencode(parameters)}")
            page.reload()

        visit("draft", name="gift-cards")
        take(page, "draft", 950)
        visit("search", q="certificate")
        page.get_by_role("link", name="caused-by expired").click()
        page.get_by_role("region", name="Receipt").wait_for()
        take(page, "claim", 1080)
        page.get_by_role("button", name="Correct").click()
        page.get_by_label("Object").fill("expired intermediate certificate")
        page.locator("dialog .added").wait_for()
        take(page, "correct", 960)
        visit("search", q="approved")
        page.get_by_role("link", name="Why").first.click()
        page.get_by_role("group", name="Derivation").wait_for()
        take(page, "why", 1080, "dark")
        visit("inbox", queue="stale")
        take(page, "inbox", 800)
        visit("ask", question="What broke checkout-api?")
        take(page, "words", 860)
        visit("ask", cypher=QUESTION)
        take(page, "ask", 1080)
        visit("entity", name="checkout-api")
        take(page, "entity", 860, "dark")


if __name__ == "__main__":
    main(sys.argv[1])
