"""`quoth derive`."""

from typing import get_args

from quoth import views
from quoth.model.load import Outcome
from quoth_cli.declared import Invocation, command_for
from quoth_cli.render import say


@command_for("derive", arguments={"rules": "FILE"})
def command(call: Invocation) -> None:
    """Run a file of rules, and record what they conclude, with the claims that it follows from.

    Run again, it retracts what no longer follows.

    Example: `quoth derive rules.cypher`
    """
    call.show(call.watched("Building a view"), lambda reports: _print(call, reports))


def _print(call: Invocation, reports: list[views.Derived]) -> None:
    for report in reports:
        counts = {outcome: getattr(report, outcome) for outcome in get_args(Outcome)}
        told = ", ".join(f"{n:,} {outcome}" for outcome, n in counts.items() if n) or "no claims"
        say(f"{report.rule}{' (no longer in the file)' if report.removed else ''}: {told}.")
        for warning in report.warnings:
            say(warning, style="yellow", indent=2)
    place = f"Draft {call.draft}" if call.draft else f"Commit {reports[-1].commit}"
    say(f"{place}, run {reports[-1].run}.")
