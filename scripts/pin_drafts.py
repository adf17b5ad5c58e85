"""Saves a graph that uses typed tables, places, checks and drafts, with its files and beliefs.

It made tests/release/drafts-1, with a server in QUOTH_TEST_URI. Saved files never change.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import quoth
from pin_format import TESTS
from quoth import Provenance, Schema
from quoth.archive import export_graph
from quoth.graphs import drop_graph
from quoth.ledger.write import cutting
from quoth_loaders import documents

GRAPH = "drafts-1"
FOLDER = TESTS / "release" / GRAPH

REMOTE = "https://example.org/team/files.git"
"""Nothing is fetched from it. It gives the files the same places in every folder."""

SCHEMA = Schema(version="services/1", predicates={"needs": {}})
# An extraction is known by its function's code, so the function is saved too.
READER = '''"""The extractor that read this graph's documents. Changing it makes them due again."""

import os
import re

from quoth import Statement


def read(text, schema):
    if "smudged" in text or "READER_IS_DOWN" in os.environ:
        raise ValueError("It cannot be read.")
    for found in re.finditer(r"(\\w+) needs (\\w+)\\.", text):
        yield Statement(subject=found[1], predicate="needs", object=found[2], quote=found[0])
'''
RULES = """// rule: reaching
// yields: fact reaches
MATCH (a)-[:needs]->()-[:needs]->(b) RETURN a.name AS subject, b.name AS object;
"""
CHECKS = """// check: nobody is paid over 20,000
MATCH (s:Staff) WHERE s.pay > 20000 RETURN s.name;

// watch: what web needs
MATCH ({name: 'web'})-[:needs]->(other) RETURN other.name;
"""
FILES = {
    "docs/web.md": "web needs api.\n",
    "docs/api.md": "api needs db.\n",
    "docs/cron.md": "cron needs db.\n",
    "docs/rumour.md": "db needs luck.\n",
    "docs/mail.md": "mail needs dns.\n",
    "docs/old.md": "fax needs paper.\n",
    "rules.cypher": RULES,
    "checks.cypher": CHECKS,
}
WHY = {"agent": "editor", "reason": "checked"}


def load(repo, *rows):
    Path("staff.csv").write_text("\n".join(["id,pay,hired", *rows, ""]))
    repo.load("staff.csv", key="id", type="Staff")


def read(repo):
    """Leave a document moved, one gone, two failed and one withdrawn, and an input retracted."""
    how = {"schema_version": SCHEMA.version, "function": import_module("drafts_reader").read}
    repo.define(SCHEMA)
    repo.extract(documents("docs"), **how)
    repo.derive("rules.cypher")
    Path("docs/web.md").rename("docs/site.md")
    Path("docs/old.md").unlink()
    Path("docs/mail.md").write_text("mail needs dns. The rest is smudged.\n")
    repo.extract(documents("docs"), **how)
    with patch.dict(os.environ, READER_IS_DOWN="yes"):
        repo.extract(documents("docs/api.md"), again=True, **how)
    repo.review(source="rumour.md", verdict="wrong", reviewer="editor")
    [claim] = repo.now().claims(subject="cron", predicate="needs")
    repo.retract(claim.id, Provenance(run="edit", **WHY))


def review(repo):
    """Reject one draft, and approve another in several commits, with a row left out."""
    first, second = '1,"9,000",25/11/2021', "2,9500,01/02/2021"
    load(repo, first, "2,8000,01/02/2021")
    repo.save_checks("checks.cypher", **WHY)
    load(repo.draft("raise"), first, "2,95000,01/02/2021")
    repo.reject_draft("raise", **WHY)
    load(draft := repo.draft("raise"), first, second, "3,1,03/04/2022")
    [typo] = draft.now().beliefs(subject="Staff/3", predicate="pay")
    repo.leave_out("raise", list(typo.claims))
    with patch.multiple(cutting, BATCH=3, WHOLE=3):
        return repo.approve_draft("raise", **WHY)


def beliefs(snapshot):
    found = (each.model_dump(mode="json") for each in snapshot.beliefs())
    return [[each["subject"], each["predicate"], each["object"]] for each in found]


def main():
    sys.path.insert(0, str(TESTS))
    from servers import suite_server

    FOLDER.mkdir()
    (FOLDER / "drafts_reader.py").write_text(READER)
    sys.path.insert(0, str(FOLDER))
    # The digests of the files must not depend on git's handling of line ends.
    (FOLDER / ".gitattributes").write_text("* -text\n")
    with (
        suite_server() as server,
        quoth.connect(server.uri, auth=(server.username, server.password), graph=GRAPH) as repo,
        TemporaryDirectory(prefix="released-") as work,
        chdir(work),
        patch("quoth.ledger.write.runs.processes._machine", lambda: "machine-0"),
    ):
        subprocess.run(["git", "init", "--quiet"], check=True)
        subprocess.run(["git", "remote", "add", "origin", REMOTE], check=True)
        Path("docs").mkdir()
        for name, text in FILES.items():
            Path(name).write_text(text)
        try:
            read(repo)
            approved = review(repo)
            now = repo.now()
            saved = {
                "head": export_graph(now, FOLDER / "export.jsonl").head,
                "remote": REMOTE,
                "revision": approved.revision,
                "beliefs": [beliefs(repo.as_of(commit)) for commit in range(now.commit + 1)],
            }
            (FOLDER / "saved.json").write_text(json.dumps(saved) + "\n")
            shutil.copytree(work, FOLDER / "files", ignore=shutil.ignore_patterns(".git"))
        finally:
            drop_graph(repo, GRAPH)


if __name__ == "__main__":
    main()
