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
        # No other name or address resolves. A route could stop requests too, but would slow each.
        rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in LOOPBACK)])
        browser = playwright.chromium.launch(
            executable_path=program, args=[f"--host-resolver-rules={rules}", "--no-proxy-server"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A page with empty storage. Requests to other hosts fail, and are listed in `blocked`."""
    context = chromium.new_context(viewport={"width": 1400, "height": 900})
    context.set_default_timeout(60_000)
    blocked = []

    def note(request):
        # What the page's own content security policy refuses is never sent.
        if urlsplit(request.url).hostname not in LOOPBACK and request.failure != "csp":
            blocked.append(request.url)

    context.on("requestfailed", note)
    opened = context.new_page()
    opened.blocked = blocked
    yield opened
    context.close()
