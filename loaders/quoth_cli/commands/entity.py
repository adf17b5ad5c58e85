"""`quoth entity`."""

from typing import Annotated, Any

import typer
from rich.text import Text

from quoth import Claim, Snapshot, query
from quoth.format.encoding import shown
from quoth_cli import hints, options, render
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, remark, when
from quoth_cli.render import Cell, clip, count, id_text, print_table, say

_SHOWN = 50
_TITLES: dict[query.Role, str] = {
    "property": "Properties",
    "incoming": "Incoming links",
    "withdrawn": "Withdrawn",
}


@command_for("entity")
def command(
    call: Invocation,
    history: Annotated[
        bool, typer.Option("--history", help="Show when each predicate held each value.")
    ] = False,
    limit: options.Limit = None,
    offset: Annotated[
        int, typer.Option(metavar="N", min=0, help="Pass over this many rows of each list.")
    ] = 0,
) -> None:
    """Show what is said of an entity: who set each property, when, and what was withdrawn.

    Example: `quoth entity checkout-api --history`
    """
    wanted = dict(call.given)
    name = wanted.pop("name")
    page: dict[str, Any] = {"offset": offset, "limit": limit if call.as_json else limit or _SHOWN}
    if not history:
        found = _current(call.snapshot, name, wanted, page, call.as_json)
    elif wanted.pop("valid_at"):
        raise typer.BadParameter("it does not go with --history.", param_hint="--valid-at")
    elif call.draft:
        raise typer.BadParameter("a draft has no history yet.", param_hint="--history")
    else:
        found = call.show(call.snapshot.entity_history(name, **wanted, **page), _history)
    if not found:
        hints.no_claims(call.repo, call.snapshot, {"subject": name, "status": "active", **wanted})


def _current(
    snapshot: Snapshot, name: str, wanted: dict[str, Any], page: dict[str, Any], as_json: bool
) -> bool:
    # Each call goes through all of the entity's links, so the first page is read in one.
    at_once = 0 if page["offset"] else page["limit"] or 0
    found = snapshot.entity(name, **wanted, limit=at_once)
    lists = {"property": found.properties, "incoming": found.incoming, "withdrawn": found.withdrawn}
    totals = found.totals
    if not as_json:
        say(Text(clip(found.name), "bold"), f"as of commit {snapshot.commit}")
        if others := [each for each in found.spellings if each != found.name]:
            say("Also spelled", clip(", ".join(map(shown, others))), style="dim")
    for role in filter(totals.get, _TITLES):
        claims = lists[role] or snapshot.entity_claims(name, role, **wanted, **page)
        if as_json:
            for claim in claims:
                emit({**claim.model_dump(), "role": role})
            continue
        say()
        say(f"{_TITLES[role]} ({totals[role]:,})", style="bold")
        other = "Subject" if role == "incoming" else "Value"
        time = "Retracted" if role == "withdrawn" else "Recorded"
        headers = f"Id Kind Predicate {other} Fields Valid Verdict {time} Source Run Agent Reason"
        print_table(headers.split(), (_row(claim, role) for claim in claims))
        if (seen := page["offset"] + page["limit"]) < totals[role]:
            remark(f"There are more: add --offset {seen}, or --predicate.")
    return any(totals.values())


def _row(claim: Claim, role: query.Role) -> list[Cell]:
    receipt = claim.retracted_by or claim.provenance
    return [
        id_text(claim.id),
        "" if claim.kind == "fact" else claim.kind,
        clip(claim.predicate, 40),
        clip(claim.subject if role == "incoming" else claim.object, 60),
        clip(render.fields_text(claim.fields), 40),
        render.valid_text(claim),
        render.verdict_text(claim.judged_wrong),
        when(claim.ended_at or claim.recorded_at),
        *(clip(part, 40) for part in (receipt.source, receipt.run, receipt.agent, receipt.reason)),
    ]


def _history(timelines: list[query.Timeline]) -> None:
    for number, timeline in enumerate(timelines):
        if number:
            say()
        _timeline(timeline)


def _timeline(timeline: query.Timeline) -> None:
    kind = "" if timeline.kind == "fact" else f" ({timeline.kind})"
    changed = f"changed {count(timeline.changes, 'time')}" if timeline.changes else "never changed"
    say(Text(f"{clip(timeline.predicate)}{kind}:", "bold"), changed)
    rows = (
        (
            clip(period.object, 60) or "true",
            render.valid_text(period),
            when(period.recorded_at),
            when(period.ended_at) or "now",
            render.status_text(period.status) + (", returned" if period.returned else ""),
            render.verdict_text(period.judged_wrong),
            clip(period.provenance.source, 40),
            clip(period.provenance.run, 40),
            id_text(period.last_claim),
        )
        for period in timeline.periods
    )
    print_table(
        ["Value", "Valid", "From", "Until", "Status", "Verdict", "Source", "Run", "Claim"], rows
    )
    if len(timeline.periods) < timeline.total:
        remark(
            f"{len(timeline.periods):,} of {timeline.total:,} periods. --offset goes further back."
        )
