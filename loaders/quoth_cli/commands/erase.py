"""quoth erase"""

import sys
from typing import Annotated

import typer

from quoth.erase import Erasure
from quoth.format.encoding import shown
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import console, emit, remark, short
from quoth_cli.render import clip, count, print_table, say

_SHOWN = 30
_WHY_LISTED = {
    "note": "holds the inputs, outputs or error of a run that read it",
    "derived": "derives from an erased claim",
    "version": "is another version of an erased claim",
    "claim": "holds the same text",
    "source": "may hold the same text",
    "receipt": "has it in its reason, agent or extractor",
    "run": "has it in its id",
    "schema": "has it in its definition",
}


@command_for("erase", arguments={"claim": "ID"})
def command(
    call: Invocation,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Remove text from every moment of the graph, when the law demands it. There is no undo.

    To withdraw a claim and keep its history, use `quoth retract`.

    Example: `quoth erase --entity patient-7731 --agent privacy-desk --reason "request 17" --block`
    """
    if call.chosen("claim", "source", "entity") != 1:
        raise typer.BadParameter("Give one of a claim's id, --source and --entity.")
    if not (yes or call.given["dry_run"]):
        _ask(f"This erases {_taken(call(dry_run=True))} from graph {call.repo.graph}, for good.")
    with console(errors=True).status("Erasing"):
        done = call()
    emit(done) if call.as_json else _report(done)


def _ask(warning: str) -> None:
    remark(warning)
    try:
        agreed = typer.confirm("Go on?", err=True)
    except typer.Abort:
        agreed = False
    if not agreed:
        remark("Nothing was erased." + ("" if sys.stdin.isatty() else " In a script, add --yes."))
        raise typer.Exit(1)


def _taken(done: Erasure) -> str:
    parts = [count(done.claims, "claim")]
    if done.sources:
        parts.append(count(done.sources, "version of a source", "versions of a source"))
    if done.system_claims:
        parts.append(count(done.system_claims, "review or other note", "reviews and other notes"))
    parts += [f"{count(number, 'change')} in draft {name}" for name, number in done.drafts.items()]
    return ", ".join(parts)


def _report(done: Erasure) -> None:
    if done.dry_run:
        say(f"This would erase {_taken(done)}. Nothing was written.")
    else:
        say(f"Erased {_taken(done)}, in run {done.run}.")
    if done.remaining:
        say(f"Left, and worth a look: {done.remaining:,}", style="bold")
    rows = []
    for each in done.remnants[:_SHOWN]:
        claim = each.what in ("derived", "version", "claim", "note")
        name = short(each.id) if claim else each.name or each.id
        where = f", in draft {each.draft}" if each.draft else ""
        rows.append(("claim" if claim else each.what, name, _WHY_LISTED[each.what] + where))
    print_table(["What", "Which", "Why"], rows)
    if done.remaining > _SHOWN:
        say(f"... and {done.remaining - _SHOWN:,} more; see --json.", style="dim")
    if done.spellings:
        names = ", ".join(map(shown, done.spellings[:_SHOWN]))
        say(f"Its other spellings stay, unless you erase each: {names}")
    for belief in done.returning[:_SHOWN]:
        said = " ".join(clip(part) for part in (belief.subject, belief.predicate, belief.object))
        say(f"The verdict against this belief goes too, so it returns: {said}")
    for name in done.names:
        say(f"Neo4j keeps {name} for good, as a label, a relationship type or a property key.")
    for view in done.views:
        say(f"View {view}, in another database, holds the text until `quoth view sync {view}`.")
    if not done.dry_run:
        say("Neo4j's transaction logs, its freed pages and your backups may still hold the text.")
        if not done.blocked:
            say("Loading the same file would bring it back. --block prevents that.")
