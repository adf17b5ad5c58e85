"""A real Chromium for tests of web pages. Import the fixtures: `from chromium import ...`."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

LOOPBACK = ("localhost", "127.0.0.1")


def _missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def chromium():
    """The system's Chromium. Without it a test is skipped, or fails where CI is set.

    It lasts for one module, since Playwright keeps an event loop that would upset asyncio tests.
    """
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _missing("needs Playwright: pip install -e '.[dev]'")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        _missing("needs Chromium on PATH: apt-get install chromium")
    with sync_playwright() as playwright:
        # Routes do not see sockets or Chromium's own requests, so no other name resolves either.
        rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in LOOPBACK)])
        browser = playwright.chromium.launch(
            executable_path=program, args=[f"--host-resolver-rules={rules}"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A page with empty storage. Requests to other hosts are stopped, and listed in `blocked`."""
    context = chromium.new_context(viewport={"width": 1400, "height": 900})
    context.set_default_timeout(60_000)
    blocked = []

    def block(route):
        blocked.append(route.request.url)
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in LOOPBACK, block)
    opened = context.new_page()
    opened.blocked = blocked
    yield opened
    context.close()
