"""quoth review"""

import typer

from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, short
from quoth_cli.render import say


@command_for("review")
def command(call: Invocation) -> None:
    """Record a verdict on a claim or a source. A claim found wrong is no longer believed.

    Example: `quoth review 3fa9c1 --verdict right --reviewer on-call --note "seen in the logs"`
    """
    if call.chosen("claim", "source") != 1:
        raise typer.BadParameter("Give either a claim's id or --source.")
    done = call()
    if call.as_json:
        emit(done)
        return
    topic = f"claim {short(done.claim)}" if done.claim else f"source {done.source}"
    say(f"Recorded: {done.reviewer} found {topic} {done.verdict}.")
    if done.claim and done.verdict == "wrong":
        where = "any source" if done.any_source else "its source"
        say(f"What it says is no longer believed from {where}, now or later.", style="dim")
        say("A review ends nothing. To correct the claim, supersede or retract it.", style="dim")
