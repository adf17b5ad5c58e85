"""`quoth audit`."""

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from quoth_cli.options import AsOf, Graph, Json, snapshot
from quoth_cli.output import console, emit, plain, remark

if TYPE_CHECKING:
    from quoth.audit import Audit, Finding

_SHOWN = {"error": 200, "notice": sys.maxsize, "warning": 5}


def command(
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="Only what this run and its children wrote.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only what came from this source.")
    ] = None,
    expect: Annotated[
        str | None, typer.Option(metavar="TOKEN", help="A head token that you saved earlier.")
    ] = None,
    as_of: AsOf = None,
    graph: Graph = None,
    as_json: Json = False,
) -> None:
    """Find what was changed behind quoth's back. Exits with 1 if anything was.

    Keep the head token that it prints somewhere else. Given back, it also exposes a history that
    was cut or rewritten.

    Example: `quoth audit --expect "$(cat head.txt)"`
    """
    from quoth.audit import audit

    left, advised = dict(_SHOWN), set()

    def show(found: "Finding") -> None:
        left[found.severity] -= 1
        if left[found.severity] >= 0:
            where = f"{found.node} {found.id or ''}".strip()
            origin = f" (run {found.run}, source {found.source})" if found.run else ""
            print(plain(f"{found.severity} {found.code}: {where}{origin}"))
            print(plain(f"  {found.cause}"))
            if found.code not in advised:
                advised.add(found.code)
                print(f"  Remedy: {found.remedy}")

    from rich.progress import Progress

    watched = sys.stdout.isatty() and not as_json
    with (
        snapshot(graph, as_of) as pinned,
        Progress(console=console(), transient=True) if watched else nullcontext() as bar,
    ):
        task = bar.add_task("Auditing", total=None) if bar else None
        result = audit(
            pinned,
            run=run,
            source=source,
            expect=expect,
            limit=0,
            on_finding=emit if as_json else show,
            progress=lambda done, total: (
                bar.update(task, completed=done, total=total) if bar and task is not None else None
            ),
        )
    if as_json:
        emit(result.model_dump(exclude={"findings"}))
    else:
        if hidden := -sum(min(count, 0) for count in left.values()):
            remark(f"{hidden:,} more are not shown. --json lists them all.")
        _conclude(result)
    raise typer.Exit(0 if result.ok else 1)


def _conclude(result: "Audit") -> None:
    def some(count: int, word: str) -> str:
        return f"{count:,} {word}{'' if count == 1 else 's'}"

    verdict = "no findings" if result.ok else some(result.errors, "finding")
    warnings = f", {some(result.warnings, 'warning')}" if result.warnings else ""
    checked = f"{some(result.claims, 'claim')} in {some(result.commits, 'commit')}"
    print(f"Checked {checked} of graph {result.graph}: {verdict}{warnings}.")
    if result.ok:
        print(f"Head: {result.head}")
