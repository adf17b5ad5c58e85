import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from manual import DOCS, anchor_of, follow
from model_server import serving

README = DOCS.parent / "README.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.fixture
def folder(server, tmp_path, monkeypatch):
    """An empty folder to work in. The server comes first, since it starts from the real cache."""
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.chdir(tmp_path)


def test_the_tutorial_prints_what_it_says(cli, folder):
    assert follow("tutorial.md", cli) == 18


def test_the_readmes_first_screen_is_true_of_the_demo(cli, repo):
    def on_this_graph(*arguments, **options):
        return cli(*(repo.graph if each == "demo" else each for each in arguments), **options)

    cli("demo", "--graph", repo.graph)
    assert follow(README, on_this_graph) == 2


def test_the_readmes_commands_put_a_table_and_documents_in(cli, repo, folder, monkeypatch):
    Path("services.csv").write_text("service,owner\napi,payments\n")
    Path("schema.yaml").write_text("{version: v1, predicates: {caused-by: {}}}")
    Path("postmortems").mkdir()
    Path("postmortems/outage.md").write_text("DNS broke the api.")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for arguments in ["init"], ["add", "."], ["commit", "--message", "Add the files"]:
        subprocess.run([*git, *arguments], check=True, capture_output=True)

    found = {"subject": "api", "predicate": "caused-by", "object": "DNS", "quote": "DNS broke"}
    with serving() as model:
        monkeypatch.setenv("OLLAMA_BASE_URL", model.url)
        model.answer = lambda _: {"statements": [found]}
        lines = blocks(README, "sh")[1].splitlines()
        *_, context = (cli(*shlex.split(line, comments=True)[1:]) for line in lines)
    assert '"api" caused-by "DNS"' in context.stdout
    claims = [(claim.object, claim.quote_match) for claim in repo.now().claims(subject="api")]
    assert claims == [("api", None), ("payments", None), ("DNS", "exact")]


@pytest.mark.parametrize("page", [README, DOCS / "python.md"], ids=lambda page: page.name)
def test_the_python_examples_run(page, environment, repo):
    exec("\n".join(blocks(page, "python")), {})
    assert list(repo.now().claims())


def test_the_manuals_programs_pass_strict_mypy(tmp_path):
    pytest.importorskip("mypy")
    # The adapters' page would have whole frameworks checked, and contributing.md shows parts.
    others = ("contributing", "adapters")
    for page in [README, *(each for each in DOCS.rglob("*.md") if each.stem not in others)]:
        text = page.read_text(encoding="utf-8")
        if program := "\n".join(re.findall(r"```python.*\n((?s:.*?))```", text)):
            given = "" if "quoth.connect(" in program else "import quoth\nrepo: quoth.Repository\n"
            (tmp_path / f"page_{page.stem.replace('-', '_')}.py").write_text(given + program)
    (tmp_path / "refunds.py").write_text("def process(*_: object) -> None: ...")
    # As a user runs it, with no plugin. Reading the libraries behind quoth would take a minute.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = skip\n"
        "[mypy-quoth.*,quoth_loaders.*,pydantic.*,pydantic_core.*]\nfollow_imports = silent\n"
    )
    sources = os.pathsep.join(str(README.parent / each) for each in ("graphdb", "loaders"))
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "."],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": sources, "PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout


def test_ci_runs_the_readmes_test_command():
    assert "\n./run pytest -n 3" in blocks(README, "sh")[0]
    assert "\n./run pytest -n 3" in (DOCS.parent / ".ci" / "run").read_text()


def anchors(page):
    return map(anchor_of, re.findall(r"^#+ .*", page.read_text(encoding="utf-8"), re.M))


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked, broken = set(), []
    examples = DOCS.parent.glob("examples/*/*.md")
    for page in [README, DOCS.parent / "CHANGELOG.md", *examples, *DOCS.rglob("*.md")]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
            path = (page.parent / target).resolve() if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{page.name} links to {target}#{anchor}")
            linked.add(path)
    assert not broken, "\n".join(broken)
    assert set(DOCS.rglob("*.md")) <= linked
