"""`quoth conflicts`."""

from quoth import query
from quoth_cli.declared import Invocation, command_for
from quoth_cli.render import claim_line, clip, say

_SHOWN = 50


@command_for("conflicts")
def command(call: Invocation) -> None:
    """List where sources or extractors disagree on a predicate that holds one value.

    Example: `quoth conflicts --predicate owned-by`
    """
    as_of = f"as of commit {call.snapshot.commit}"
    none = f"No conflicts {as_of}. Only `one` predicates have them."
    none = f"No open conflicts {as_of}." if call.given["open"] else none
    call.show(call.items(_SHOWN), _print, shown=_SHOWN, none=none)


def _print(conflicts: list[query.Disagreement]) -> None:
    for each in conflicts:
        say(clip(each.subject), clip(each.predicate), "(settled)" * each.settled, style="bold")
        for claim in each.claims:
            say(claim_line(claim, receipt=True), indent=2)
