"""How the answer to a question looks on a terminal."""

import json
from datetime import date, time
from itertools import islice
from typing import Any

from rich.text import Text

from quoth import Claim, Snapshot
from quoth.views import Answer, Node, Path, Relationship
from quoth.views.questions.answers import moment_text
from quoth_cli.output import remark, short
from quoth_cli.render import claim_line, clip, count, print_table, quote_text, say, statement_text

_CLAIMS_IN_A_ROW = 10
_ROWS_EXPLAINED = 100


def print_answer(answer: Answer, snapshot: Snapshot) -> None:
    cells = [[_cell(value) for value in row] for row in answer.rows]
    if answer.claims is None or answer.complete is None:
        print_table(answer.columns, cells)
    else:
        explained = zip(cells, answer.claims, answer.complete, strict=True)
        for row, ids, complete in islice(explained, _ROWS_EXPLAINED):
            _print_explained(dict(zip(answer.columns, row, strict=True)), ids, complete, snapshot)
        if rest := cells[_ROWS_EXPLAINED:]:
            print_table(answer.columns, rest)
            remark(f"Claims are shown for the first {_ROWS_EXPLAINED} rows. --json gives them all.")
    remark(
        f"{count(len(answer.rows), 'row')}, as of {moment_text(answer.commit, answer.valid_at)}."
    )


def _print_explained(
    row: dict[str, Text], ids: list[str], complete: bool, snapshot: Snapshot
) -> None:
    pairs = (Text.assemble((f"{clip(name)}: ", "dim"), value) for name, value in row.items())
    say(Text("  ").join(pairs), style="bold")
    listed = map(snapshot.get, ids[:_CLAIMS_IN_A_ROW])
    for claim in sorted(listed, key=lambda each: (each.commit, statement_text(each).plain)):
        _print_receipt(claim)
    if (more := len(ids) - _CLAIMS_IN_A_ROW) > 0:
        say(f"and {more:,} more, which --json lists", style="dim", indent=2)
    if not complete:
        say("It also rests on an absence, or on claims not listed.", style="dim", indent=2)


def _print_receipt(claim: Claim) -> None:
    say(claim_line(claim, receipt=True), indent=2)
    if claim.quote:
        missing = Text("[not found in the source]" * (claim.quote_match == "not_found"), "red")
        say(quote_text(claim), missing, indent=4)
    if claim.derived_from:
        say(f"It is derived. For its inputs: quoth why {short(claim.id)}", style="dim", indent=4)


def _cell(value: Any) -> Text:
    if value is None:
        return Text("null", "dim")
    return Text(clip(value if isinstance(value, str) and value else _literal(value)))


def _literal(value: Any) -> str:
    """A value, much as Cypher would write it."""
    match value:
        case Node():
            labels = "".join(f":{label}" for label in value.labels)
            named = {"name": value.get("name"), **value}
            return f"({labels} {_literal(named)})".replace("( ", "(", not labels)
        case Relationship():
            return f"[:{value.type}{' ' + _literal(value.properties) if value else ''}]"
        case Path():
            text = f"({value.nodes[0]['name']})"
            for link, node in zip(value.relationships, value.nodes[1:], strict=True):
                arrow = "-[:{}]->" if link.end == node.entity else "<-[:{}]-"
                text += f"{arrow.format(link.type)}({node['name']})"
            return text
        case dict():
            return f"{{{', '.join(f'{key}: {_literal(each)}' for key, each in value.items())}}}"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case date() | time():
            return value.isoformat()
    return json.dumps(value, ensure_ascii=False)
