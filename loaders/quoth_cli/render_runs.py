"""How runs, and the changes that they made, look."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.text import Text

from quoth import Change, Claim
from quoth.trace import Contribution, RunChange, RunRecord, Step
from quoth_cli.output import console, plain, short, when
from quoth_cli.render import (
    ID_STYLE,
    claim_line,
    clip,
    count,
    print_pairs,
    print_table,
    receipt_text,
    say,
)

_STATUS_STYLES = {"completed": "green", "failed": "red", "interrupted": "yellow", "running": "blue"}
_SIGN_STYLES = {"+": "green", "-": "red"}
_DEEPEST = 16
"""Levels that are drawn. A deeper step is given its number instead."""


def diff_line(sign: str, claim: Claim, *, receipt: bool = True) -> Text:
    """A line of a unified diff. The sign tells what happened, so the status is left out."""
    line = claim_line(claim.model_copy(update={"status": "active"}), receipt=receipt)
    line.stylize(_SIGN_STYLES[sign])
    return Text.assemble((f"{sign} ", _SIGN_STYLES[sign]), line)


def change_lines(changes: Iterable[Change], *, receipts: bool = True) -> Iterator[Text]:
    """Changes as diff lines. A merge shows all its parts, and then its result once."""
    for _, group in groupby(changes, key=lambda change: change.after and change.after.id):
        added = None
        for change in group:
            added = change.after
            if change.before:
                yield diff_line("-", change.before)
        if added:
            yield diff_line("+", added, receipt=receipts)


def hunk_lines(changes: Iterable[RunChange]) -> Iterator[Text]:
    """A run's changes, under the receipts that made them."""
    for receipt, hunk in groupby(changes, key=lambda change: change.receipt):
        reason = f" {clip(receipt.reason)}" if receipt.reason else ""
        yield Text(f"@@ receipt {receipt.id}: {receipt_text(receipt)} @@{reason}", "cyan")
        yield from change_lines(hunk, receipts=False)


def step_line(step: Step, *, agent: bool = True) -> Text:
    parts = [Text(clip(step.name), "bold"), Text(plain(step.id), ID_STYLE)]
    if agent and step.agent:
        parts.append(Text(f"by {clip(step.agent)}"))
    parts += [_status(step), Text(_duration(step.seconds), "dim"), Text(_counts(step))]
    if step.failed_checks:
        parts.append(Text(count(step.failed_checks, "failed check"), "red"))
    if step.failed_steps:
        parts.append(Text(count(step.failed_steps, "failed step"), "red"))
    if step.reverted_by:
        parts.append(Text("reverted", "yellow"))
    if step.hidden:
        parts.append(Text(f"({count(step.hidden, 'step')} hidden)", "dim"))
    return Text("  ").join(part for part in parts if part)


def print_tree(steps: Sequence[Step], notes: dict[str, list[Text]] | None = None) -> None:
    """Draw steps that come in tree order, each with its error and its `notes` beneath it."""
    last_child = {step.parent: step.id for step in steps}
    agents = {step.id: step.agent for step in steps}
    bar, tee, end = ("|  ", "|- ", "`- ") if console().options.ascii_only else ("│  ", "├─ ", "└─ ")
    guides: list[str] = []
    for step in steps:
        branch = ""
        if step.depth:
            is_last = last_child[step.parent] == step.id
            del guides[step.depth - 1 :]
            deep = f"[{step.depth}] " if step.depth > _DEEPEST else ""
            branch = "".join(guides[: _DEEPEST - 1]) + (end if is_last else tee) + deep
            guides.append("   " if is_last else bar)
        line = step_line(step, agent=step.agent != agents.get(step.parent or ""))
        say(Text.assemble((branch, "dim"), line))
        beneath = "".join(guides[:_DEEPEST]) + (bar if step.id in last_child else "   ")
        errors = [Text(clip(step.error), "red")] if step.error else []
        for note in [*errors, *(notes or {}).get(step.id, ())]:
            say(Text.assemble((beneath, "dim"), note))


def print_record(record: RunRecord) -> None:
    """What a step's line leaves out."""
    pairs = [
        ("Inside", record.parent or ""),
        ("Started", when(record.started_at)),
        ("Inputs", clip(record.inputs, 2_000)),
        ("Outputs", clip(record.outputs, 2_000)),
        ("Details", clip(record.details or None, 2_000)),
        ("Consulted", clip(" ".join(map(short, record.consulted_claims)))),
        ("Read", clip(", ".join(source.name for source in record.consulted_sources))),
    ]
    pairs.extend(("Token", f"{each.name} ({short(each.token)})") for each in record.authorised_by)
    for call in record.calls:
        pairs.append(("Called", f"{call.name}  {clip(' '.join((call.text or '').split()))}"))
    for check in record.checks:
        pairs.append(("Check", f"{check.name} {'passed' if check.passed else 'failed'}"))
        pairs.extend(("", f"  {fault}") for fault in check.faults)
    for graph in record.scratch_graphs:
        pairs.append(
            ("Scratch", f"{graph.graph} ({'removed' if graph.removed else 'not removed'})")
        )
    if any(value for _, value in pairs):
        print()
        print_pairs(pairs)


def print_runs(steps: list[Step]) -> None:
    # Only a list of roots counts the steps at every depth.
    beneath = "Children" if any(step.descendants is None for step in steps) else "Steps"
    rows = (
        (
            Text(plain(step.id), ID_STYLE),
            clip(step.name, 50),
            clip(step.agent, 30),
            _status(step),
            when(step.started_at),
            _duration(step.seconds),
            f"{step.descendants or step.children:,}" if step.children else "",
            _counts(step),
        )
        for step in steps
    )
    print_table(["Run", "Name", "Agent", "Status", "Started", "Took", beneath, "Own claims"], rows)


def print_agents(agents: Iterable[Contribution]) -> None:
    rows = (
        (
            clip(each.agent or "(none)", 50),
            *(f"{n:,}" for n in (each.runs, each.attested, each.active)),
            *(f"{n:,}" for n in (each.superseded, each.retracted)),
            when(each.last_at),
        )
        for each in agents
    )
    headers = ["Agent", "Runs", "Attested", "Still active", "Superseded", "Retracted", "Last"]
    print_table(headers, rows)


def _status(step: Step) -> Text:
    return Text(step.status or "", _STATUS_STYLES.get(step.status or "", ""))


def _counts(step: Step) -> str:
    names = ("attested", "superseded", "retracted", "confirmed")
    return ", ".join(f"{number:,} {name}" for name in names if (number := getattr(step, name)))


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 60:
        return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
    hours, rest = divmod(round(seconds), 3600)
    return f"{hours} h {rest // 60} min" if hours else f"{rest // 60} min {rest % 60} s"
