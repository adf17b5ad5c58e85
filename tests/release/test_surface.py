"""A program written against a release keeps working in every later one."""

import re
from pathlib import Path

import pytest

import reference
import surface
from quoth import Provenance, Schema, Statement
from story import say

HERE = Path(__file__).parent
PROGRAMS = {
    f"{file.stem} {section.split()[0]}": section
    for file in sorted(HERE.glob("programs-*.md"))
    for section in file.read_text("utf-8").split("\n## ")[1:]
}


def test_the_reference_is_current():
    written = reference.REFERENCE.read_text(encoding="utf-8")
    assert written == reference.reference(), "run scripts/reference.py"


def test_the_reference_names_every_environment_variable():
    assert {name for name in surface.variables() if name.startswith("QUOTH")} <= set(
        ", ".join(reference.VARIABLES).split(", ")
    )


def test_every_command_has_an_example_in_its_help():
    helps = {name: f"{each.help} {each.epilog}" for name, each in surface.commands()}
    assert [name for name, text in helps.items() if name not in " ".join(text.split())] == []


def test_a_documented_name_that_is_gone_is_in_the_changelog():
    changelog, today = (surface.ROOT / "CHANGELOG.md").read_text("utf-8"), dict(surface.names())
    gone = []
    for line in (HERE / "names.txt").read_text("utf-8").splitlines():
        name, _, parts = line.partition(":")
        lost = (
            set(parts.split()) - {*today[name]} if name in today else {re.split("[ .]", name)[-1]}
        )
        gone += [f"{name}: {word}" for word in lost if not re.search(f"`[^`]*{word}", changelog)]
    assert gone == []


def prepare(repo):
    """What the pages' commands had made, before their programs ran."""
    Path("members.csv").write_text("Symbol,Name\nMMM,3M\n")
    Path("causes.jsonl").write_text('{"subject": "api", "predicate": "cause", "object": "DNS"}\n')
    repo.define(Schema(version="films", predicates={"directed": {}, "is-a": {}, "studio": {}}))
    with repo.transaction(Provenance(source="films", run="set-up", schema_version="films")) as tx:
        tx.record(say("Ridley Scott", "directed", "Alien"))
        tx.record(say("Ridley Scott", "is-a", "Person"))
        tx.record(say("Alien", "is-a", "Film"))
        tx.record(say("Alien", "studio", "expired certificate", name="a1"))
    repo.review("a1", verdict="wrong", reviewer="set-up")


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_programs_of_released_manuals_run_unchanged(
    name, environment, repo, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    if re.search("feed|views|questions|beliefs|search|loading|scratch", name):
        prepare(repo)
    given = {"repo": repo, "Statement": Statement}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PROGRAMS[name], re.S)), given)
    assert list(repo.now().claims())
