"""How the answer to a question looks on a terminal."""

import json
from datetime import date, time
from itertools import islice
from typing import Any

from rich.text import Text

from quoth import Claim
from quoth.views import Answer, Node, Path, Relationship
from quoth.views.questions.answers import moment_text
from quoth_cli.output import remark, short
from quoth_cli.render import claim_line, clip, count, print_table, quote_text, say, statement_text

_CLAIMS_IN_A_ROW = 10
_ROWS_EXPLAINED = 100
_DISPUTED = Text("[disputed]", "yellow")


def print_answer(answer: Answer) -> None:
    explained = min(len(answer.rows), _ROWS_EXPLAINED) if answer.why else 0
    for index in range(explained):
        _print_explained(answer, index)
    rest = [
        [*map(_cell, row), _DISPUTED if disputed else Text()]
        for row, disputed in islice(zip(answer.rows, answer.disputed, strict=True), explained, None)
    ]
    print_table([*answer.columns, ""], rest)
    if explained and rest:
        remark(f"Claims are shown for the first {_ROWS_EXPLAINED} rows. --json gives them all.")
    remark(
        f"{count(len(answer.rows), 'row')}, as of {moment_text(answer.commit, answer.valid_at)}."
    )
    if any(answer.disputed) and not answer.why:
        remark(f"Sources disagree behind {count(sum(answer.disputed), 'row')}. --why shows how.")


def _print_explained(answer: Answer, index: int) -> None:
    row = zip(answer.columns, answer.rows[index], strict=True)
    pairs = [Text.assemble((f"{clip(name)}: ", "dim"), _cell(value)) for name, value in row]
    say(Text("  ").join(pairs + [_DISPUTED] * answer.disputed[index]), style="bold")
    _print_receipts([answer.receipts[id] for id in answer.claims[index]], indent=2)
    if not answer.complete[index]:
        say("It also rests on an absence, or on claims not listed.", style="dim", indent=2)
    if answer.rivals[index]:
        say("Disputed by:", style="yellow", indent=2)
        _print_receipts([answer.receipts[id] for id in answer.rivals[index]], indent=4)


def _print_receipts(claims: list[Claim], indent: int) -> None:
    listed = claims[:_CLAIMS_IN_A_ROW]
    for claim in sorted(listed, key=lambda each: (each.commit, statement_text(each).plain)):
        _print_receipt(claim, indent)
    if more := len(claims) - len(listed):
        say(f"and {more:,} more, which --json lists", style="dim", indent=indent)


def _print_receipt(claim: Claim, indent: int) -> None:
    say(claim_line(claim, receipt=True), indent=indent)
    if claim.quote:
        missing = Text("[not found in the source]" * (claim.quote_match == "not_found"), "red")
        say(quote_text(claim), missing, indent=indent + 2)
    if claim.derived_from:
        derived = f"It is derived. For its inputs: quoth why {short(claim.id)}"
        say(derived, style="dim", indent=indent + 2)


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
