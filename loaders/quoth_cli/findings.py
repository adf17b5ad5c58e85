"""How what checks and watches found looks on a terminal."""

from typing import Any

from rich.text import Text

from quoth.checks import Finding
from quoth_cli.answers import CHANGE_MARKS, row_text
from quoth_cli.render import clip, count, id_text, say

ROWS_SHOWN, RECEIPTS_SHOWN = 20, 3


def outcome_text(finding: Finding) -> str:
    """Such as "2 rows", "adds 1 row, removes 2" or "could not run". Empty if it has no rows."""
    if finding.error:
        return "could not run"
    changes = [line.get("change") for line in finding.rows]
    verbs = {None: "", "added": "adds ", "removed": "removes "}
    return ", ".join(
        verb + count(changes.count(change), "row")
        for change, verb in verbs.items()
        if change in changes
    )


def leading_rows(finding: Finding) -> list[dict[str, Any]]:
    """The rows to show. Those that fail a check come first, so that no others crowd them out."""
    rows = finding.rows
    if finding.kind == "check":
        rows = sorted(rows, key=lambda line: line.get("change") == "removed")
    return rows[:ROWS_SHOWN]


def said_text(cited: dict[str, Any]) -> str:
    """What a receipt of a row says."""
    return " ".join(
        filter(None, (clip(cited[part]) for part in ("subject", "predicate", "object")))
    )


def print_finding(finding: Finding, *, rows: bool = True) -> None:
    label = Text("FAILED", "bold red") if finding.failed else Text("passed", "green")
    outcome = outcome_text(finding)
    say(
        label if finding.kind == "check" else Text("watch ", "yellow"),
        Text(clip(finding.name), "bold"),
        outcome and f"({outcome})",
    )
    for text in (finding.error or "").splitlines():
        say(text, style="red", indent=2)
    for line in leading_rows(finding) if rows else ():
        say(CHANGE_MARKS.get(line.get("change", ""), ""), row_text(line), indent=2)
        for cited in line["receipts"][:RECEIPTS_SHOWN]:
            quote = Text(f'"{clip(cited["quote"])}"' if cited["quote"] else "", "italic")
            source = Text(f"({clip(cited['source'])})", "dim")
            say(id_text(cited["claim"]), said_text(cited), source, quote, indent=6)
        if (more := len(line["receipts"]) - RECEIPTS_SHOWN) > 0:
            say(f"and {count(more, 'more claim')}", style="dim", indent=6)
    if rows and len(finding.rows) > ROWS_SHOWN:
        say(f"and {len(finding.rows) - ROWS_SHOWN:,} more, which --json lists", indent=2)
    for hint in finding.hints:
        say(hint, style="yellow", indent=2)
