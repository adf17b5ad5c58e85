"""`quoth check`."""

from typing import Annotated

import typer

from quoth import NotFound
from quoth.checks import CheckResult, SavedChecks
from quoth_cli.declared import Invocation, command_for
from quoth_cli.findings import finding_lines
from quoth_cli.output import emit, remark
from quoth_cli.progress import progress_bar
from quoth_cli.render import count, say


@command_for("check", arguments={"checks": "FILE"})
def command(
    call: Invocation,
    save: Annotated[
        bool, typer.Option("--save", help="Save the file first, for every draft to be held to.")
    ] = False,
    source: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --save: the source. Default: the file's name."),
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            envvar="QUOTH_AGENT",
            show_envvar=False,
            help="With --save: who is responsible. Default: QUOTH_AGENT.",
        ),
    ] = None,
) -> None:
    """Run the checks in a file, or those that are saved. Exits 1 if one has rows or cannot run.

    Example: `quoth check checks.cypher --save`
    """
    file = call.given["checks"]
    if source and not save:
        raise typer.BadParameter("it names what --save saves.", param_hint="--source")
    if save:
        if file is None or any(call.scope[name] for name in call.scope if name != "graph"):
            raise typer.BadParameter(
                "it needs a FILE, and saves to the graph itself, as it is now.", param_hint="--save"
            )
        with progress_bar("Building a view") as progress:
            given = {"source": source, "agent": agent or None, "timeout": call.given["timeout"]}
            saved = call.repo.save_checks(file, **given, progress=progress)
        (remark if call.as_json else say)(_saved_text(saved))
        if not (saved.checks or saved.watches):
            return
    findings: list[CheckResult] = call.watched("Building a view")
    if not findings:
        # In CI, a mistyped graph must not pass for a sound one.
        raise NotFound(
            f"Graph {call.snapshot.graph} has no saved checks as of commit {call.snapshot.commit}. "
            "Give a FILE, and --save to keep it."
        )
    for finding in findings:
        if call.as_json:
            _emit(finding)
        else:
            for line in finding_lines(finding, rows=finding.kind == "check"):
                say(line)
    failed = sum(each.failed for each in findings)
    checks = count(sum(each.kind == "check" for each in findings), "check")
    remark(f"{failed:,} of {checks} failed, as of commit {call.snapshot.commit}.")
    if failed:
        raise typer.Exit(1)


def _emit(finding: CheckResult) -> None:
    if finding.kind == "check":
        for line in [{"row": None, "error": finding.error}] if finding.error else finding.rows:
            emit({"check": finding.name, **line})
    elif finding.error:
        remark(f"The watch {finding.name} could not run: {finding.error}")
    for hint in finding.hints:
        remark(f"{finding.name}: {hint}")


def _saved_text(saved: SavedChecks) -> str:
    held = (
        f"{count(len(saved.checks), 'check')} and {count(len(saved.watches), 'watch', 'watches')}"
    )
    removed = f" Removed: {'; '.join(saved.removed)}." if saved.removed else ""
    return f"Saved {held} as {saved.source}, in commit {saved.commit}.{removed}"
