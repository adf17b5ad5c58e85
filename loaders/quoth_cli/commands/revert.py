"""quoth revert"""

import shlex
from contextlib import nullcontext
from typing import Annotated

import typer
from rich.text import Text

import quoth
from quoth import Repository
from quoth.ledger import enclosing, new_run_id
from quoth.model.run import SYSTEM_AGENT
from quoth.undo import Reversal, revert_run
from quoth_cli import receipt
from quoth_cli.hints import mistaken
from quoth_cli.options import Graph, Json
from quoth_cli.output import console, emit, plain, remark
from quoth_cli.receipt import AgentFlag, ReasonFlag
from quoth_cli.render import claim_line, count, say
from quoth_cli.render_usage import tell_what_rested

_SHOWN = 20


def command(
    id: Annotated[str | None, typer.Argument(help="The claim to undo or to bring back.")] = None,
    run: Annotated[
        str | None,
        typer.Option(
            "--run", metavar="ID", help="The run to undo. With a claim: the run for the receipt."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what undoing a run would do.")
    ] = False,
    agent: AgentFlag = None,
    reason: ReasonFlag = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Undo a claim or a whole run, by appending.

    An active claim gives way to what it replaced, and an ended one comes back. Undoing a run also
    covers its child runs, and keeps what was written later.

    Example: `quoth revert --run extraction-029 --dry-run`
    """
    if id is None and run is None:
        raise typer.BadParameter("Give a claim's id, or --run with the run to undo.")
    if id is not None and dry_run:
        raise typer.BadParameter("--dry-run is for a run. For a claim, see `quoth history ID`.")
    with quoth.connect(graph=graph) as repo:
        if id is not None:
            given = receipt.Flags(run=run, agent=agent, reason=reason).provenance(need_run=False)
            _one_claim(repo, id, given, json)
        elif run is not None:
            with console(errors=True).status("Reverting") as status:
                done = revert_run(
                    repo,
                    run,
                    agent=agent,
                    reason=reason,
                    dry_run=dry_run,
                    progress=lambda claims: status.update(f"Reverting: {count(claims, 'claim')}"),
                )
            emit(done) if json else _report(done)
            if not (done.restored or done.retracted or done.left_alone):
                _point_to_other_runs(repo, run)
            tell_what_rested(repo.now(), [each.before.id for each in done.changes if each.before])


def _one_claim(repo: Repository, id: str, given: quoth.Provenance, json: bool) -> None:
    with mistaken(now := repo.now(), id):
        claim = now.get(id)
    own = repo.run(new_run_id("revert"), name=f"revert {claim.id}", agent=SYSTEM_AGENT)
    with nullcontext() if given.run or enclosing(repo.graph) else own:
        restored = repo.revert(claim.id, given)
    for each in restored or [repo.now().get(claim.id)]:
        if json:
            emit(each)
        else:
            say("Restored as" if restored else "Retracted", claim_line(each, receipt=True))
    replaced = [id for each in restored for id in each.supersedes]
    tell_what_rested(repo.now(), [claim.id] if claim.status == "active" else replaced)


def _point_to_other_runs(repo: Repository, run: str) -> None:
    """A load keeps a run of its own, even when its claims go under runs that were named."""
    from quoth.query import log
    from quoth.trace import get_run

    record = get_run(repo.now(), run)
    if record.agent != SYSTEM_AGENT or "file" not in record.details:
        return
    first = next(log(repo.as_of(record.commit), limit=1))
    if others := [each for each in first.runs if each != run]:
        remark(
            f"That load recorded its claims under other runs, such as {', '.join(others[:5])}. "
            f"Revert each: quoth revert --run {shlex.quote(others[0])}"
        )


def _report(done: Reversal) -> None:
    for change in done.changes[:_SHOWN]:
        if change.before:
            say(Text("-", "red"), claim_line(change.before))
        if change.after:
            say(
                Text("+", "green"), claim_line(change.after.model_copy(update={"status": "active"}))
            )
    if (hidden := done.restored + done.retracted - _SHOWN) > 0:
        say(f"... and {count(hidden, 'more change')}.", style="dim")
    if done.left_alone:
        say(f"Left alone: {count(done.left_alone, 'claim')}.", style="bold")
    for left in done.left[:_SHOWN]:
        say(claim_line(left.claim), Text(plain(f"({left.reason})"), "dim"), indent=2)
    if done.left_alone > _SHOWN:
        say(f"... and {done.left_alone - _SHOWN:,} more; see --json.", style="dim", indent=2)
    counts = f"{done.restored:,} restored, {done.retracted:,} retracted"
    if done.dry_run:
        say(f"Reverting run {done.reverted} would leave {counts}. Nothing was written.")
    elif done.restored or done.retracted:
        say(f"Reverted run {done.reverted}: {counts}. To undo: quoth revert --run {done.run}")
    else:
        say(f"Run {done.reverted} has nothing to undo.")
