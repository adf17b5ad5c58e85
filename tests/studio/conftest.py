from threading import Thread
from urllib.parse import urlencode

import pytest
import uvicorn

from quoth import Provenance
from quoth_cli.demo_data import fill
from quoth_server.rest import create_app, listening

TOKEN = "a-token+for/the=tests"


@pytest.fixture(scope="session")
def demo(new_graph):
    """The demo's graph, in which PM-2117's claim has a second version."""
    repo = new_graph()
    first = fill(repo)
    by = Provenance(source="PM-2117", run="extraction-029", schema_version="v2")
    repo.supersede(first.id, first.with_fields(confidence=0.9), by)
    return repo


@pytest.fixture(scope="session")
def site(demo):
    """The address of a server whose own graph is the demo's."""
    server = uvicorn.Server(uvicorn.Config(create_app(demo, token=TOKEN), log_level="error"))
    with listening.listen(0) as listener:
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        yield "http://{}:{}".format(*listener.getsockname())
        server.should_exit = True
        thread.join()


class Studio:
    """Drives a page, and gathers the `errors` on its console."""

    token = TOKEN

    def __init__(self, page, site):
        self.page, self.site, self.errors = page, site, []
        self.main, self.side = page.locator("#main"), page.locator("#side")
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def enter(self):
        self.page.goto(f"{self.site}/#{urlencode({'token': TOKEN})}")
        self.page.get_by_role("heading", name="Needs review").wait_for()

    def open(self, view="", **parameters):
        """Go to a view, and wait until all of it is there."""
        if self.page.url == "about:blank":
            self.page.goto(f"{self.site}/studio/icon.svg")
            self.page.evaluate("token => sessionStorage.setItem('quoth.token', token)", TOKEN)
        else:
            self.main.evaluate("main => main.replaceChildren()")
        self.page.goto(f"{self.site}/#/{view}?{urlencode(parameters)}")
        self.main.locator("> *").wait_for(state="attached")
        self.page.wait_for_function("() => !document.querySelector('.loading')")

    def part(self, name):
        return self.main.get_by_role("region", name=name, exact=True)


@pytest.fixture
def studio(page, site):
    """The test fails on any console error that it has not cleared, and any call to another host."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    driver = Studio(page, site)
    yield driver
    assert driver.errors == []
    assert page.blocked == []
