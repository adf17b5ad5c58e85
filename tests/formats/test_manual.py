"""Each format's page prints what it says."""

import shutil

import pytest

from manual import follow


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        "markdown",
        "langextract",
        "graph-document",
        "property-graphs",
        "prov-json",
        "otlp",
        "openlineage",
        "prov-export",
    ],
)
def test_the_page_is_true(cli, page):
    assert follow(f"formats/{page}.md", cli) >= 2


def test_the_graphrag_page_is_true(cli, data, tmp_path):
    shutil.copytree(data / "graphrag-christmas-carol", tmp_path / "output")
    assert follow("formats/graphrag.md", cli) == 2
