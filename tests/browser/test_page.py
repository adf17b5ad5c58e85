"""`quoth browser`, in a real Chromium."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from chromium import chromium, page  # noqa: F401
from quoth.browser.site import Site, style
from quoth.ledger import writer_of
from quoth.views import list_views
from story import OPEN, by, say, tell

fetch = build_opener(ProxyHandler({})).open


@pytest.fixture
def browse(environment, server):
    """Runs the command, and returns the address that it prints."""
    if "+s" in server.uri.partition(":")[0]:
        pytest.skip("needs an unencrypted address")
    running = []

    def start(*arguments):
        command = [sys.executable, "-m", "quoth_cli", "browser", "--no-open", "--port", "0"]
        child = subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, text=True)
        running.append(child)
        url = child.stdout.readline().removeprefix("Neo4j Browser: ").strip()
        assert "with the password in NEO4J_PASSWORD" in child.stdout.readline()
        return url

    yield start
    for child in running:
        child.terminate()
        child.communicate()


@pytest.mark.slow
def test_logging_in_lands_on_the_chain_drawn_in_quoths_style(
    procedures,
    repo,
    server,
    browse,
    page,  # noqa: F811
):
    v1, _ = tell(repo)
    page.goto(browse(v1.id[:8]))
    page.get_by_test_id("password").fill(server.password)
    page.get_by_test_id("connect").click()

    nodes = page.locator("g.node")
    nodes.first.wait_for()
    assert "custom.quoth.history" in page.get_by_test_id("frameCommand").first.inner_text()
    said = "checkout-api caused-by expired internal CA cert"
    assert sorted(text.strip() for text in nodes.all_text_contents()) == [
        *("PM-2117", "checkout-api", said, said, "expired internal CA cert"),
        *("extraction-014", "extraction-029", "receipt v1", "receipt v2"),
    ]
    claims = nodes.filter(has_text="caused-by").locator("circle.b-outline").all()
    assert len({claim.get_attribute("fill") for claim in claims}) == 2
    # Browser shortens a link's caption to fit.
    assert page.locator("g.relationship", has_text="SUPER").count() == 1

    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("quoth", exact=True).first.click()
    page.get_by_text("What a run changed").wait_for()

    page.get_by_test_id("navigationGuides").click()
    page.get_by_text("quoth: the story of PM-2117").click()
    page.locator("pre.runnable").first.click()
    page.get_by_test_id("activeEditor").get_by_text("ATTACHED_TO").wait_for()
    assert page.blocked == []


@contextmanager
def serving(repo, **options):
    if "+s" in writer_of(repo).database.uri.partition(":")[0]:
        pytest.skip("needs an unencrypted address")
    with Site(repo, port=0, **options) as site:
        Thread(target=site.serve_forever, args=[0.05]).start()
        try:
            yield site
        finally:
            site.shutdown()


def test_an_invitation_opens_on_the_plain_graph_one_click_from_its_claims(repo, page):  # noqa: F811
    repo.define(OPEN)
    repo.record(say("Alien", "is-a", "Film"), by())
    for source in ("imdb", "wiki"):
        repo.record(say("Alien", "director", "Scott"), by(source))
    with serving(repo) as site:
        page.goto(site.invitation())
        page.locator("g.relationship").wait_for()
        drawn = page.locator("g.node").all_text_contents()
        assert sorted(text.strip() for text in drawn) == ["Alien", "Scott"]
        circles = page.locator("g.node circle.b-outline").all()
        assert len({circle.get_attribute("fill") for circle in circles}) == 2
        page.locator("g.relationship .overlay").dispatch_event("mousedown")
        with page.context.expect_page() as opened:
            page.get_by_text("Show the claims").click()
        nodes = opened.value.locator("g.node")
        nodes.first.wait_for()
        drawn = [text.strip() for text in nodes.all_text_contents()]
    assert drawn.count("Alien director Scott") == 2
    assert {"imdb", "wiki"} <= {*drawn}
    assert page.blocked == []


def test_the_password_is_given_once_and_only_for_a_ticket(repo, server):
    def launch(ticket):
        with fetch(Request(site.url + "launch.json", headers={"Quoth-Ticket": ticket})) as response:
            return response.read().decode()

    with serving(repo) as site:
        ticket = site.invitation().partition("#")[2]
        given = [server.password in launch(each) for each in ("", "guess", ticket, ticket)]
    assert given == [False, False, True, False]


def test_the_pages_view_follows_the_head_and_goes_with_it(repo, ask, monkeypatch):
    def drawn(site):
        site.service_actions()
        first = json.loads(site.content("/launch.json")[1])["settings"]["initCmd"]
        return {(row[1].type, row[2]["name"]) for row in ask(first) if row[1] is not None}

    repo.define(OPEN)
    repo.record(say("Alien", "director", "Scott"), by())
    then = repo.now()
    with Site(repo, port=0) as site:
        repo.record(say("Alien", "writer", "Hill"), by())
        assert {name for _, name in drawn(site)} == {"Scott", "Hill"}
    assert list_views(repo) == []
    monkeypatch.setattr("quoth.store.apoc.is_managed", lambda _: False)
    with Site(repo, port=0, snapshot=then) as site:
        assert drawn(site) == {("Quoth_director", "Scott")}


def test_a_terminated_command_drops_its_view(repo, environment):
    tell(repo)
    command = [sys.executable, "-m", "quoth_cli", "browser", "--no-open", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert "#" not in json.loads(child.stdout.readline())["url"]
        assert len(list_views(repo)) == 1
        child.terminate()
    assert list_views(repo) == []


def test_an_empty_graph_lands_on_the_guide_and_only_localhost_is_served(repo):
    with serving(repo) as site:
        with fetch(site.url + "launch.json") as response:
            assert json.load(response)["settings"]["initCmd"] == f":guide {site.url}guide.html"
        with pytest.raises(HTTPError, match="403"):
            fetch(Request(site.url + "launch.json", headers={"Host": "another.name"}))


def test_an_unknown_id_is_refused_before_anything_is_served(cli):
    assert "abcdef" in cli("browser", "abcdef", "--no-open", status=1).stderr


def test_every_label_has_a_caption_made_of_its_own_properties(world, cypher):
    rules = json.loads(style())
    nodes = cypher(
        "MATCH (commit:Commit {graph: $name})<-[:IN_COMMIT]-(receipt)-->(near) "
        "UNWIND [commit, receipt, near] + [(near)-[:SUBJECT]->(entity) | entity] AS node "
        "RETURN DISTINCT labels(node) AS labels, keys(node) AS keys",
        name=world.repo.graph,
    )
    assert len({label for node in nodes for label in node["labels"]}) == 10
    for node in nodes:
        for label in node["labels"]:
            assert re.search(r"\{(\w+)\}", rules[f"node.{label}"]["caption"])[1] in node["keys"]
    colours = {rules[f"node.{label}"]["color"] for label in ("Claim", "Superseded", "Retracted")}
    assert len(colours) == 3
