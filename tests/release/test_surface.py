"""A program written against a release keeps working in every later one."""

import re

import reference
import surface


def released():
    return set(reference.RELEASED.read_text(encoding="utf-8").splitlines())


def test_nothing_released_has_gone_or_changed():
    assert released() - set(surface.lines()) == set()


def test_nothing_becomes_public_by_accident():
    assert set(surface.lines()) - released() == set(), "if meant, run scripts/reference.py"


def test_the_reference_is_current():
    written = reference.REFERENCE.read_text(encoding="utf-8")
    assert written == reference.reference(), "run scripts/reference.py"


def test_the_reference_names_every_environment_variable():
    sources = [
        path for root in ("graphdb", "loaders") for path in (reference.ROOT / root).rglob("*.py")
    ]
    used = {name for path in sources for name in re.findall(r"\bQUOTH_\w+", path.read_text())}
    assert used <= set(", ".join(reference.VARIABLES).split(", "))


def test_every_command_has_an_example_in_its_help():
    helps = {name: f"{each.help} {each.epilog}" for name, each in surface.commands()}
    assert [name for name, text in helps.items() if name not in " ".join(text.split())] == []
