"""How the answer to a question looks on a terminal."""

import json
from contextlib import suppress
from datetime import date, time
from itertools import islice
from typing import Any

from rich.text import Text

from quoth import Claim
from quoth.views import Answer, Cause, Node, Path, Relationship
from quoth.views.questions.answers import moment_text
from quoth_cli.output import remark, short
from quoth_cli.render import (
    claim_line,
    clip,
    count,
    id_text,
    print_table,
    quote_text,
    say,
    statement_text,
)

_CLAIMS_IN_A_ROW = 10
_ROWS_EXPLAINED = 100
_DISPUTED = Text("[disputed]", "yellow")

CHANGE_MARKS = {"added": Text("+", "green"), "removed": Text("-", "red")}


def print_answer(answer: Answer) -> None:
    explained = min(len(answer.rows), _ROWS_EXPLAINED) if answer.why else 0
    for index in range(explained):
        _print_explained(answer, index)
    rest = [
        [_mark(answer, index), *map(_cell, row), _DISPUTED if answer.disputed[index] else Text()]
        for index, row in islice(enumerate(answer.rows), explained, None)
    ]
    print_table(["", *answer.columns, ""], rest)
    if explained and rest:
        remark(f"Claims are shown for the first {_ROWS_EXPLAINED} rows. --json gives them all.")
    rows = count(len(answer.rows), "row")
    if answer.since is not None:
        added, removed = answer.change.count("added"), answer.change.count("removed")
        rows = f"{count(added, 'row')} added and {removed:,} removed since commit {answer.since}"
    remark(f"{rows}, as of {moment_text(answer.commit, answer.valid_at)}.")
    if any(answer.disputed) and not answer.why:
        remark(f"Sources disagree behind {count(sum(answer.disputed), 'row')}. --why shows how.")


def row_text(line: dict[str, Any]) -> Text:
    """A row on one line, from its JSON."""
    return _pairs({name: _from_json(each) for name, each in line["row"].items()}, line["disputed"])


def _pairs(row: dict[str, Any], disputed: bool) -> Text:
    pairs = [Text.assemble((f"{clip(name)}: ", "dim"), _cell(value)) for name, value in row.items()]
    return Text("  ").join(pairs + [_DISPUTED] * disputed)


def _from_json(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_from_json, value))
    if not isinstance(value, dict):
        return value
    parts = {key: _from_json(each) for key, each in value.items()}
    # A user's own map may have a key "$type" too.
    with suppress(KeyError, TypeError):
        kind = {"node": Node, "relationship": Relationship, "path": Path}[parts["$type"]]
        return kind(**{key: each for key, each in parts.items() if key != "$type"})
    return parts


def _mark(answer: Answer, index: int) -> Text:
    return CHANGE_MARKS[answer.change[index]] if answer.change else Text()


def _print_causes(causes: list[Cause]) -> None:
    for cause in causes[:_CLAIMS_IN_A_ROW]:
        said = " ".join(filter(None, map(clip, (cause.subject, cause.predicate, cause.object))))
        by = f", by {clip(cause.agent)}" if cause.agent else ""
        receipt = f"(commit {cause.commit}, {clip(cause.source)}, run {clip(cause.run)}{by})"
        event = cause.event if cause.event in ("began", "expired") else f"was {cause.event}"
        say("Because", id_text(cause.claim), said, event, Text(receipt, "dim"), indent=2)
    if (more := len(causes) - _CLAIMS_IN_A_ROW) > 0:
        say(f"and {count(more, 'more cause')}, which --json lists", style="dim", indent=2)


def _print_explained(answer: Answer, index: int) -> None:
    row = dict(zip(answer.columns, answer.rows[index], strict=True))
    say(_mark(answer, index), _pairs(row, answer.disputed[index]), style="bold")
    _print_causes(answer.because[index] if answer.because else [])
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
