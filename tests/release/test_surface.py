"""A program written against a release keeps working in every later one."""

import re
from pathlib import Path

import pytest

import reference
import surface

PROGRAMS = Path(__file__).with_name("programs-1.md").read_text("utf-8").split("\n## ")[1:]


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


@pytest.mark.parametrize("section", PROGRAMS, ids=lambda section: section.split("\n")[0])
def test_the_programs_of_the_first_releases_manual_run_unchanged(section, environment, repo):
    exec("\n".join(re.findall(r"```python\n(.*?)```", section, re.S)), {})
    assert list(repo.now().claims())
