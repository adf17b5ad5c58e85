"""The pytest plugin. pytest loads it on every start, so quoth is imported only by its fixtures."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from quoth import Repository


@pytest.fixture(scope="session")
def quoth_connection() -> "Iterator[Repository]":
    """The database that `quoth_repo` uses: that of `quoth.connect()`. Override it for another."""
    import quoth

    with quoth.connect() as repo:
        yield repo


@pytest.fixture
def quoth_repo(
    quoth_connection: "Repository", monkeypatch: pytest.MonkeyPatch
) -> "Iterator[Repository]":
    """A repository on a new, empty graph, which is dropped after the test.

    Meanwhile `quoth.connect()` and the `quoth` command open that graph too.
    """
    from quoth.explain.fixtures.replay import pointing_at
    from quoth.graphs import create_graph, drop_graph

    repo = create_graph(quoth_connection, f"pytest-{os.urandom(8).hex()}")
    for name, value in pointing_at(repo).items():
        if value is None:
            monkeypatch.delenv(name, raising=False)
        else:
            monkeypatch.setenv(name, value)
    yield repo
    drop_graph(quoth_connection, repo.graph)
