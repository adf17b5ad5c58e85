import json

import pytest

import quoth_loaders
from quoth import Rejected
from quoth.audit import audit

OUTCOMES = ("created", "superseded", "unchanged", "suppressed", "outdated", "rejected")


@pytest.fixture
def write(tmp_path):
    """Writes bytes, text, or any other value as JSON, and gives the path."""

    def write(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def items():
    """What a reader yields: the good items, and the message for each bad place."""

    def items(path, **options):
        found = list(quoth_loaders.read(path, **options).items())
        bad = {item.where: item.message for item in found if isinstance(item, Rejected)}
        return [item for item in found if not isinstance(item, Rejected)], bad

    return items


@pytest.fixture(scope="session")
def load_real():
    """Loads real files twice, and checks what every format promises. Gives the first reports.

    Each row that is read is counted, the second load changes no claim, and the audit is clean.
    """

    def load_real(repo, paths, **options):
        first = quoth_loaders.load(repo, paths, **options)
        before = repo.now()
        second = quoth_loaders.load(repo, paths, **options)
        for report in first + second:
            assert report.read == sum(getattr(report, outcome) for outcome in OUTCOMES)
        assert [report.unchanged for report in second] == [r.read - r.rejected for r in first]
        assert list(repo.now().diff(before, kind=None)) == []
        assert {change.outcome for change in repo.now().diff(before, kind="system")} == {"created"}
        result = audit(repo.now())
        assert result.ok, result.findings
        return [report for report in first if report.format]

    return load_real
