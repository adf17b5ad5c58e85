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
        "loading.md#markdown",
        "formats/property-graphs.md",
        "formats/other-tools.md#langchain",
        "formats/other-tools.md#langextract",
        "formats/other-tools.md#opentelemetry",
        "formats/other-tools.md#openlineage",
        "formats/other-tools.md#loading-prov",
        "formats/other-tools.md#exporting-prov",
    ],
)
def test_the_page_is_true(cli, page):
    assert follow(page, cli) >= 2


def test_the_graphrag_page_is_true(cli, data, tmp_path):
    shutil.copytree(data / "graphrag-christmas-carol", tmp_path / "output")
    assert follow("formats/other-tools.md#microsoft-graphrag", cli) == 2
