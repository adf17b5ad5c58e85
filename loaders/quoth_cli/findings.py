"""How what checks and watches found looks on a terminal."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from quoth.checks import CheckResult
from quoth_cli.answers import CHANGE_MARKS, row_text
from quoth_cli.render import clip, count, id_text, line_of

_ROWS_SHOWN, _RECEIPTS_SHOWN = 20, 3


def _outcome_text(finding: CheckResult) -> str:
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


def _leading_rows(finding: CheckResult) -> list[dict[str, Any]]:
    """The rows to show. Those that fail a check come first, so that no others crowd them out."""
    rows = finding.rows
    if finding.kind == "check":
        rows = sorted(rows, key=lambda line: line.get("change") == "removed")
    return rows[:_ROWS_SHOWN]


def _said_text(cited: dict[str, Any]) -> str:
    """What a receipt of a row says."""
    return " ".join(
        filter(None, (clip(cited[part]) for part in ("subject", "predicate", "object")))
    )


def finding_lines(finding: CheckResult, *, rows: bool = True) -> Iterator[Text]:
    label = Text("FAILED", "bold red") if finding.failed else Text("passed", "green")
    outcome = _outcome_text(finding)
    yield line_of(
        label if finding.kind == "check" else Text("watch ", "yellow"),
        Text(clip(finding.name), "bold"),
        outcome and f"({outcome})",
    )
    for text in (finding.error or "").splitlines():
        yield line_of(text, style="red", indent=2)
    for line in _leading_rows(finding) if rows else ():
        yield line_of(CHANGE_MARKS.get(line.get("change", ""), ""), row_text(line), indent=2)
        for cited in line["receipts"][:_RECEIPTS_SHOWN]:
            quote = Text(f'"{clip(cited["quote"])}"' if cited["quote"] else "", "italic")
            source = Text(f"({clip(cited['source'])})", "dim")
            yield line_of(id_text(cited["claim"]), _said_text(cited), source, quote, indent=6)
        if (more := len(line["receipts"]) - _RECEIPTS_SHOWN) > 0:
            yield line_of(f"and {count(more, 'more claim')}", style="dim", indent=6)
    if rows and len(finding.rows) > _ROWS_SHOWN:
        yield line_of(f"and {len(finding.rows) - _ROWS_SHOWN:,} more, which --json lists", indent=2)
    for hint in finding.hints:
        yield line_of(hint, style="yellow", indent=2)
