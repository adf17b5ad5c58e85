import pytest

from story import OPEN, by, say


@pytest.fixture
def repo(repo):
    repo.define(OPEN)
    return repo


@pytest.fixture
def make(repo):
    """Records a claim of a kind, named `name`, from the named inputs or else from a source."""

    def record(kind, name, *inputs, source=None, run="run", rule="", **rest):
        rule = f"rule-{name}" if rule == "" else rule
        statement = say(name, "p", kind=kind, name=name, rule=rule, derived_from=inputs, **rest)
        return repo.record(statement, by(source or ("rules" if inputs else f"doc-{name}"), run))

    return record
