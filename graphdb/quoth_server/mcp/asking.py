"""The tools that ask in Cypher. Their docstrings are what the agent is told."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from quoth import Source, views
from quoth.model.times import parse_as_of, parse_valid_at
from quoth.views.questions.answers import to_json
from quoth_server.mcp import results
from quoth_server.mcp.arguments import AsOf
from quoth_server.mcp.connection import Connection
from quoth_server.mcp.results import Result

_ROWS = 200
_CLAIMS = 20
"""The most rows, and claims of one row, that a model is shown."""

_LISTS = ("receipts", "rivals", "because")


@dataclass
class QuestionTools:
    connection: Connection

    def query(
        self,
        cypher: Annotated[
            str | None, Field(description="A Cypher query that only reads, with no procedures.")
        ] = None,
        params: dict[str, Any] | None = None,
        why: Annotated[bool, Field(description="Give each row's sources and quotes.")] = False,
        as_of: AsOf = None,
        valid_at: Annotated[
            str | None,
            Field(description="An ISO date or time, or `any` for every period. Default: now."),
        ] = None,
        since: Annotated[
            int | str | None,
            Field(description="Give only the rows that came and went after this commit or time."),
        ] = None,
    ) -> Result:
        """Ask what is believed, in Cypher: use it to count, group and follow several links. Each
        entity is a node with a `name`. Call it first with no `cypher`, to learn the labels,
        relationship types and properties that there are. If a row is `disputed`, sources disagree:
        say so, and ask `why` for its `rivals`."""
        snapshot, service = self.connection.pin(as_of), self.connection.client.service
        moment = parse_valid_at(valid_at)
        if cypher is None:
            described = views.describe(snapshot, valid_at=moment)
            return {"commit": described.commit, "graph": str(described).split("\n")}
        found = views.query(
            snapshot,
            cypher,
            params,
            why=why,
            since=None if since is None else parse_as_of(str(since)),
            valid_at=moment,
            confined=service.confined,
        )
        rows = [_row(line) for line, _ in zip(found.lines(), range(_ROWS), strict=False)]
        result: Result = {"commit": found.commit, "columns": found.columns, "rows": rows}
        if found.valid_at:
            result["valid_at"] = to_json(found.valid_at)
        if left_out := len(found.rows) - len(rows):
            result |= {"left_out": {"rows": left_out}, "more": True}
        return result | ({"hints": found.hints} if found.hints else {})

    def check(
        self,
        checks: Annotated[
            str | None,
            Field(description="Cypher queries, each under `// check: NAME`. Default: those saved."),
        ] = None,
        as_of: AsOf = None,
    ) -> Result:
        """Run the graph's checks. Each returns the rows that are wrong, with their receipts. Use
        it after you write, to find what you broke."""
        snapshot = self.connection.pin(as_of)
        file = None if checks is None else Source(name="checks", text=checks)
        found = snapshot.check(file, confined=self.connection.client.service.confined)
        failed = [each for each in found if each.failed]
        lines = [(each.name, line) for each in failed for line in each.rows[:_CLAIMS]]
        return {
            "commit": snapshot.commit,
            "passed": [each.name for each in found if each.kind == "check" and not each.failed],
            "failed": [
                {"check": each.name, "rows": len(each.rows), "error": each.error} for each in failed
            ],
            "rows": [{"check": name, **_row(line)} for name, line in lines[:_ROWS]],
            "hints": [f"{each.name}: {hint}" for each in found for hint in each.hints],
        }


def _row(line: dict[str, Any]) -> Result:
    row: Result = {"row": _clipped(line["row"])}
    if line["disputed"]:
        row["disputed"] = True
    if "change" in line:
        row["change"] = line["change"]
    if (claims := line.get("claims")) is None:
        return row
    row |= {"claims": claims[:_CLAIMS], "complete": line["complete"] and len(claims) <= _CLAIMS}
    for name in _LISTS:
        if cited := line.get(name, [])[:_CLAIMS]:
            row[name] = [_clipped(each) for each in cited]
    # A row that is larger than a result would be left out whole.
    while len(results.text(row)) > results.RESULT // 2 and any(map(row.get, _LISTS)):
        max((row.get(name, []) for name in _LISTS), key=len).pop()
    return row


def _clipped(values: dict[str, Any]) -> Result:
    return {name: results.clip(value) for name, value in values.items()}
