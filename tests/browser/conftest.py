from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from quoth import MissingExtra
from quoth.browser import install_procedures, installed, set_guard
from story import OPEN, by, say, tell


@pytest.fixture(scope="session")
def procedures(connection):
    try:
        assert installed(connection).procedures or install_procedures(connection)
    except MissingExtra:
        pytest.skip("needs a server with APOC and APOC Extended")


@pytest.fixture
def guarded(connection):
    """The guard is on, and is put back as it was afterwards."""
    before = installed(connection).guard
    try:
        assert before or set_guard(connection, True)
    except MissingExtra:
        pytest.skip("needs a server with APOC's triggers")
    yield
    if installed(connection).guard != before:
        set_guard(connection, before)


@pytest.fixture(scope="session")
def ask(driver):
    """Runs Cypher as Browser would: from outside quoth."""

    def run(text, **parameters):
        with driver.session() as session:
            return list(session.run(text, parameters))

    return run


@pytest.fixture(scope="session")
def world(new_graph):
    """Dated history, the story, a derivation, nested runs, a retraction and a revert."""
    repo = new_graph()
    repo.define(OPEN)
    january, march = datetime(2024, 1, 31, 12, tzinfo=UTC), datetime(2024, 3, 1, tzinfo=UTC)
    owner = repo.record(say("checkout-api", "owned-by", "payments"), by("wiki"), at=january)
    caller = repo.record(say("web", "calls", "checkout-api"), by("wiki"), at=march)
    v1, v2 = tell(repo)
    with repo.run("triage"), repo.run("paging"):
        derived = say("payments", "paged", "bot", rule="page", derived_from=[v2.id, owner.id])
        paged = repo.record(derived, by("rules", "paging"))
        repo.retract(caller.id, by("wiki", "paging"))
    before_revert = repo.now().commit
    repo.revert(v2.id, by(run="undo"))
    commits = [v1.commit, v2.commit, before_revert, repo.now().commit]
    return SimpleNamespace(
        repo=repo, owner=owner, caller=caller, v1=v1, v2=v2, paged=paged, commits=commits
    )
