"""How claims look, in every command. Everything here passes users' text through `plain`."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from rich.text import Text

from quoth import Claim, Receipt
from quoth_cli.output import console, plain, short, when

STATUS_STYLES = {"active": "green", "superseded": "yellow", "retracted": "red"}
ID_STYLE = "cyan"
JUDGED_WRONG = Text("[judged wrong]", "bold red")

_WIDEST = 200
_GAP = "  "

Cell = Text | str


class Dated(Protocol):
    @property
    def valid_from(self) -> datetime | None: ...

    @property
    def valid_to(self) -> datetime | None: ...


def say(*parts: Cell, style: str = "", indent: int = 0) -> None:
    """Print the parts as one line. The terminal wraps it, so in a pipe it stays one line."""
    console().print(line_of(*parts, style=style, indent=indent), soft_wrap=True)


def line_of(*parts: Cell, style: str = "", indent: int = 0) -> Text:
    """The parts that are not empty, with a space between them."""
    texts = [_text(part) for part in parts if part]
    return Text(" " * indent, style=style) + Text(" ").join(texts)


def clip(value: object, width: int = _WIDEST) -> str:
    """A value on one line, cut to a width that leaves a list readable."""
    text = plain(value[: width + 1] if isinstance(value, str) else value)
    return text if len(text) <= width else text[: width - 1] + "…"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 claim" and "1,200 claims"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def id_text(id: str) -> Text:
    return Text(plain(short(id)), ID_STYLE)


def status_text(status: str) -> Text:
    return Text(plain(status), STATUS_STYLES.get(status, ""))


def verdict_text(judged_wrong: bool | None) -> Text:
    """A cell for a column of verdicts, which is empty unless the claim is judged wrong."""
    return Text("judged wrong" if judged_wrong else "", "bold red")


def fields_text(fields: Mapping[str, object]) -> str:
    """Such as "confidence=0.9 team=payments"."""
    pairs = ((name, "null" if value is None else value) for name, value in fields.items())
    return clip(" ".join(f"{clip(name)}={clip(value)}" for name, value in pairs))


def valid_text(claim: Dated) -> str:
    """The valid period, or nothing if it is open at both ends."""
    start, end = (when(t).removesuffix(" 00:00:00") for t in (claim.valid_from, claim.valid_to))
    return " ".join(filter(None, [start and f"from {start}", end and f"until {end}"]))


def quote_text(claim: Claim, width: int = _WIDEST) -> Text:
    page = f" (page {claim.page})" if claim.page else ""
    return Text.assemble((f'"{clip(claim.quote, width)}"', "italic"), page)


def receipt_text(receipt: Receipt) -> str:
    """Such as "PM-2117, run extraction-014, schema v1, by bot"."""
    parts = [receipt.source or "(erased)", f"run {receipt.run}", f"schema {receipt.schema_version}"]
    return ", ".join(map(clip, [*parts, f"by {receipt.agent}"] if receipt.agent else parts))


def statement_text(claim: Claim) -> Text:
    """What a claim says: subject, predicate, object, fields and valid period."""
    if claim.erased:
        return Text("(erased)", "dim")
    parts = [
        Text(clip(claim.subject), "bold"),
        Text(clip(claim.predicate), "magenta"),
        Text(clip(claim.object), "bold"),
        Text(fields_text(claim.fields), "dim"),
        Text(valid_text(claim), "dim"),
    ]
    return Text(" ").join(part for part in parts if part)


def claim_line(claim: Claim, *, receipt: bool = False) -> Text:
    """A claim on one line. Its kind and status are given unless it is an active fact."""
    parts = [id_text(claim.id)]
    if claim.kind != "fact":
        parts.append(Text(claim.kind, "blue"))
    parts.append(statement_text(claim))
    if claim.status != "active":
        parts.append(Text(f"[{claim.status}]", STATUS_STYLES[claim.status]))
    if claim.judged_wrong:
        parts.append(JUDGED_WRONG)
    if receipt:
        parts.append(Text(f"({receipt_text(claim.provenance)})", "dim"))
    return Text(" ").join(parts)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Print aligned columns, leaving out those that are empty throughout.

    In a pipe a row is always one line. A terminal too narrow for that gets a block for each row.
    """
    cells = [[_text(cell) for cell in row] for row in rows]
    used = [i for i in range(len(headers)) if any(row[i] for row in cells)]
    if not used:
        return
    lines = [[Text(headers[i], "bold") for i in used], *([row[i] for i in used] for row in cells)]
    widths = [max(cell.cell_len for cell in column) for column in zip(*lines, strict=True)]
    out = console()
    if out.is_terminal and sum(widths) + len(_GAP) * (len(widths) - 1) > out.width:
        for first, *rest in cells:
            say(first)
            print_pairs(zip(headers[1:], rest, strict=True), indent=2)
        return
    for line in lines:
        padded = (
            Text.assemble(cell, " " * (width - cell.cell_len))
            for cell, width in zip(line, widths, strict=True)
        )
        joined = Text(_GAP).join(padded)
        joined.rstrip()
        out.print(joined, soft_wrap=True)


def print_pairs(pairs: Iterable[tuple[str, Cell | None]], *, indent: int = 0) -> None:
    """Print labels with their values beside them, leaving out those that have none."""
    filled = [(plain(label), value) for label, value in pairs if value]
    width = max((len(label) for label, _ in filled), default=0)
    for label, value in filled:
        say(Text(label.ljust(width + 1), "dim"), value, indent=indent)


def print_claims(claims: Iterable[Claim]) -> None:
    """Print a table of claims. Kind and status have a column only where they tell something."""
    listed = list(claims)
    kinds = any(claim.kind != "fact" for claim in listed)
    statuses = any(claim.status != "active" for claim in listed)
    headers = "Id Kind Subject Predicate Object Fields Valid Status Verdict Source Run Schema"
    rows = (
        (
            id_text(claim.id),
            claim.kind if kinds else "",
            "(erased)" if claim.erased else clip(claim.subject, 60),
            clip(claim.predicate, 60),
            clip(claim.object, 60),
            clip(fields_text(claim.fields), 60),
            valid_text(claim),
            status_text(claim.status) if statuses else "",
            verdict_text(claim.judged_wrong),
            clip(claim.provenance.source, 40),
            clip(claim.provenance.run, 40),
            clip(claim.provenance.schema_version, 40),
        )
        for claim in listed
    )
    print_table(headers.split(), rows)


def _text(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else Text(plain(cell))
