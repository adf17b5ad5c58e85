"""The worked example in docs/contributing.md works as it is written."""

import re
import sys
from types import ModuleType

import quoth
from manual import DOCS
from quoth import api, query
from quoth.api import table
from quoth.store import statements
from quoth_cli import commands, main


def test_the_example_of_adding_a_read_passes_its_own_test(repo, cli, monkeypatch, tmp_path):
    page = (DOCS / "contributing.md").read_text(encoding="utf-8")
    cypher, function, line, command, test = re.findall(r'```\w+ title=".+?"\n(.*?)```', page, re.S)
    file, module = statements._file, ModuleType("predicates")
    monkeypatch.setattr(
        statements, "_file", lambda name: cypher if name == "query/predicate_counts" else file(name)
    )
    exec(function, vars(module))
    monkeypatch.setattr(query, "predicates", module, raising=False)

    exec(line, vars(table).copy(), declared := {})
    ((name, operation),) = declared.items()
    monkeypatch.setattr(quoth.Snapshot, name, operation, raising=False)
    monkeypatch.setitem(api.OPERATIONS, name, operation)

    (tmp_path / "predicates.py").write_text(command)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    monkeypatch.setattr(main, "_PANEL_OF", main._panels())
    exec(test, names := {})
    try:
        names["test_only_active_claims_are_counted"](repo, cli)
    finally:
        sys.modules.pop("quoth_cli.commands.predicates", None)
