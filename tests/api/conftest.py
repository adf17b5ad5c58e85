import httpx2
import pytest

from team_server import TOKEN


@pytest.fixture(scope="session")
def http(team_url):
    """A client of REST and MCP, on the server that quoth's own client calls too."""
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with httpx2.Client(base_url=team_url, headers=headers, timeout=300, trust_env=False) as client:
        yield client
