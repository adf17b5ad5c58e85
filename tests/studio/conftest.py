from contextlib import contextmanager
from threading import Thread
from urllib.parse import urlencode

import pytest
import uvicorn

from quoth.tokens import create_token
from quoth_cli.demo_data import fill, leave_a_draft, read_again
from quoth_server.rest import create_app, listening

TOKEN = "a-token+for/the=tests"


@pytest.fixture(scope="session")
def demo(new_graph):
    """The graph that `quoth demo` makes."""
    repo = new_graph()
    read_again(repo, fill(repo))
    leave_a_draft(repo)
    return repo


@contextmanager
def serving(repo, port=0, token=TOKEN, **options):
    """The address of a server in this process."""
    app = create_app(repo, token=token, **options)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
    with listening.listen(port) as listener:
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield "http://{}:{}".format(*listener.getsockname())
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def serve():
    """Starts a server of the test's own, for the length of a `with` block."""
    return serving


@pytest.fixture(scope="session")
def site(new_graph):
    """The address of a server whose own graph is empty."""
    with serving(new_graph()) as address:
        yield address


@pytest.fixture(scope="session")
def demo_site(demo):
    """The address of a server whose own graph is the demo's."""
    with serving(demo) as address:
        yield address


class Studio:
    """Drives a page, and gathers the `errors` on its console."""

    token = TOKEN

    def __init__(self, page, site):
        self.page, self.site, self.errors = page, site, []
        self.main, self.side = page.locator("#main"), page.locator("#side")
        self.form = page.locator("dialog")
        page.on("console", self._hear)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def _hear(self, said):
        # Chromium seeks an icon for the bare picture on which `open` signs in.
        if said.type == "error" and not said.location["url"].endswith("/favicon.ico"):
            self.errors.append(said.text)

    def enter(self):
        self.page.goto(f"{self.site}/#{urlencode({'token': TOKEN})}")
        self.page.get_by_role("heading", name="Needs review").wait_for()

    def open(self, view="", **parameters):
        """Go to a view, and wait until all of it is there."""
        if not self.page.url.startswith(self.site):
            self.page.goto(f"{self.site}/studio/icon.svg")
            self.page.evaluate("token => sessionStorage.setItem('quoth.token', token)", self.token)
        address = f"{self.site}/#/{view}?{urlencode(parameters)}"
        if self.page.url == address:
            self.page.reload()
        else:
            self.page.evaluate("() => document.querySelector('#main')?.replaceChildren()")
            self.page.goto(address)
        self.settle()

    def settle(self):
        self.main.locator("> *").wait_for(state="attached")
        self.page.wait_for_function("() => !document.querySelector('.loading, [aria-busy]')")

    def part(self, name):
        return self.main.get_by_role("region", name=name, exact=True)

    def save(self, button):
        """Sign the open form, see its preview and send it. Waits until the page is drawn again."""
        self.form.wait_for()
        if (name := self.form.get_by_label("Your name")).count():
            name.fill("audit")
        self.settle()
        self.main.locator("> *").evaluate("old => old.classList.add('old')")
        self.form.get_by_role("button", name=button, exact=True).click()
        self.main.locator("> .old").wait_for(state="detached")
        self.settle()

    def sign_in(self, repo, role):
        """From the next `open` on, use a named token that has this role. Returns its name."""
        name = f"{repo.graph}-{role}"
        self.token = create_token(repo, name, role=role, graphs=[repo.graph]).token
        self.page.goto("about:blank")
        return name

    def forgive(self, *statuses):
        """Clear the console's complaints about requests that the test meant to fail."""
        self.errors[:] = [e for e in self.errors if not any(str(s) in e for s in statuses)]


@pytest.fixture
def studio(page, request):
    """Studio on the demo's graph, unless the test has a `repo` of its own.

    The test fails on any console error that it has not cleared, and any call to another host.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    site = request.getfixturevalue("site" if "repo" in request.fixturenames else "demo_site")
    driver = Studio(page, site)
    yield driver
    assert driver.errors == []
    assert page.blocked == []
