import json
import os
import subprocess
import tarfile

import pytest

import quoth_loaders
from quoth import Rejected
from quoth_loaders.records.names import fold


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, or a list of records as JSON Lines, and gives the path."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


class FileItems:
    """All that a reader yields for one file. The cells of a table's key are apart, in `keys`."""

    def __init__(self, path, **options):
        reader = quoth_loaders.read(path, **options)
        self.schemas = reader.schemas()
        items = list(reader.items())
        rows = [item for item in items if not isinstance(item, Rejected)]
        key = set(map(fold, reader.options.key))
        self.keys = [row.statement for row in rows if fold(row.statement.predicate) in key]
        self.rows = [row for row in rows if fold(row.statement.predicate) not in key]
        self.rejected = [item for item in items if isinstance(item, Rejected)]
        self.bad = {item.where: item.message for item in self.rejected}
        self.statements = [row.statement for row in self.rows]
        self.triples = [(s.subject, s.predicate, s.object) for s in self.statements]
        self.remarks, self.warnings, self.types = reader.remarks, reader.warnings, reader.types


@pytest.fixture(scope="session")
def reading():
    return FileItems


@pytest.fixture(scope="session")
def unpacked(data, tmp_path_factory):
    """Unpacks an archive of the real data, once."""
    folders = {}

    def unpacked(archive):
        if archive not in folders:
            folders[archive] = tmp_path_factory.mktemp("data")
            with tarfile.open(data / archive) as packed:
                packed.extractall(folders[archive], filter="data")
        return folders[archive]

    return unpacked


@pytest.fixture
def git(tmp_path):
    """Runs git in a new repository in the test's folder. `at` dates a commit."""

    def git(*arguments, at="2024-01-01T00:00:00Z"):
        settings = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        for role in ("AUTHOR", "COMMITTER"):
            settings[f"GIT_{role}_NAME"] = "test"
            settings[f"GIT_{role}_EMAIL"] = "test@example.org"
            settings[f"GIT_{role}_DATE"] = at
        return subprocess.run(
            ["git", *arguments],
            cwd=tmp_path,
            env=settings,
            check=True,
            capture_output=True,
            text=True,
        ).stdout.strip()

    git("init", "--initial-branch=main")
    return git
