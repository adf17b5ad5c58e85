import pytest

from story import OPEN


@pytest.fixture
def graph(repo):
    """A repository with the open schema defined."""
    repo.define(OPEN)
    return repo
