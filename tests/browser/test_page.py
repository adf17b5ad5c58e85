"""`quoth browser`, in a real Chromium."""

import json
import re
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from chromium import chromium, page  # noqa: F401
from quoth.browser.site import style
from story import tell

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


def test_with_no_id_the_story_lands_on_the_guide_and_only_localhost_is_served(repo, browse):
    tell(repo)
    url = browse()
    with fetch(url + "launch.json") as response:
        assert json.load(response)["settings"]["initCmd"] == f":guide {url}guide.html"
    with pytest.raises(HTTPError, match="403"):
        fetch(Request(url + "launch.json", headers={"Host": "another.name"}))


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
