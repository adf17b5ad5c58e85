import re

import pytest

from manual import DOCS, follow

README = DOCS.parent / "README.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def test_the_tutorial_prints_what_it_says(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("tutorial.md", cli) == 10


@pytest.mark.parametrize("page", [README, DOCS / "python.md"], ids=lambda page: page.name)
def test_the_python_examples_run(page, environment, repo):
    exec("\n".join(blocks(page, "python")), {})
    assert list(repo.now().claims())


def test_ci_runs_the_readmes_test_command():
    assert "\n./run pytest -n 3" in blocks(README, "sh")[0]
    assert "\n./run pytest -n 3" in (DOCS.parent / ".ci" / "run").read_text()


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = set()
    for page in [README, *DOCS.rglob("*.md")]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
        for target in re.findall(r"\]\(([^)#:]+)[#)]", prose):
            path = (page.parent / target).resolve()
            assert path.exists(), f"{page.name} links to {target}"
            linked.add(path)
    assert set(DOCS.glob("*.md")) <= linked
