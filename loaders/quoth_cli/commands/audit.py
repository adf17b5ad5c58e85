"""`quoth audit`."""

import sys
from typing import TYPE_CHECKING

import typer

from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, plain, remark
from quoth_cli.render import count

if TYPE_CHECKING:
    from quoth.audit import Audit, Finding

_SHOWN = {"error": 200, "notice": sys.maxsize, "warning": 5}


@command_for("audit", without=["limit"])
def command(call: Invocation) -> None:
    """Find what was changed behind quoth's back. Exits with 1 if anything was.

    Keep the head token that it prints somewhere else. Given back, it also exposes a history that
    was cut or rewritten.

    Example: `quoth audit --expect "$(cat head.txt)"`
    """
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

    result = call.watched("Auditing", limit=0, on_finding=emit if call.as_json else show)
    if call.as_json:
        emit(result.model_dump(exclude={"findings"}))
    else:
        if hidden := -sum(min(number, 0) for number in left.values()):
            remark(f"{hidden:,} more are not shown. --json lists them all.")
        _conclude(result)
    raise typer.Exit(0 if result.ok else 1)


def _conclude(result: "Audit") -> None:
    verdict = "no findings" if result.ok else count(result.errors, "finding")
    warnings = f", {count(result.warnings, 'warning')}" if result.warnings else ""
    checked = f"{count(result.claims, 'claim')} in {count(result.commits, 'commit')}"
    print(f"Checked {checked} of graph {result.graph}: {verdict}{warnings}.")
    if result.ok:
        print(f"Head: {result.head}")
