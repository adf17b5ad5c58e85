"""`quoth paths`."""

from collections.abc import Sequence

from quoth import query
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import remark
from quoth_cli.render import claim_line, clip, count, say


@command_for("paths", arguments={"start": "FROM", "end": "TO"})
def command(call: Invocation) -> None:
    """Find how two entities are connected, shortest path first.

    Example: `quoth paths storefront "expired internal CA cert" --as-of 2025-03-31`
    """
    found: query.Paths = call()
    call.show(found.paths, _print)
    if found.more:
        remark("There are more paths: raise --limit.")
    elif found.gave_up:
        hops = count(found.searched, "hop")
        remark(f"The search stopped after {hops}. To go on, raise --budget.")
    elif not found.paths:
        hops = count(call.given["max_hops"], "hop")
        remark(f"No path of up to {hops}, as of commit {call.snapshot.commit}.")


def _print(paths: Sequence[query.Path]) -> None:
    for path in paths:
        route = clip(path.entities[0], 60)
        for forward, name in zip(path.forward, path.entities[1:], strict=True):
            route += f" {'->' if forward else '<-'} {clip(name, 60)}"
        say(f"{route} ({count(len(path.claims), 'hop')})", style="bold")
        for claim in path.claims:
            say(claim_line(claim, receipt=True), indent=2)
