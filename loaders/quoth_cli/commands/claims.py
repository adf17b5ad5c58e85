"""`quoth claims`."""

from heapq import merge

from quoth import Claim
from quoth_cli import hints
from quoth_cli.content import readings
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import remark, short
from quoth_cli.render import print_claims

_SHOWN = 50


@command_for("claims")
def command(call: Invocation) -> None:
    """List claims, oldest first: by default the active facts, 50 at a time.

    Example: `quoth claims --subject checkout-api --as-of 2025-03-31`
    """
    lists = (call.items(_SHOWN, object=each) for each in readings(call.given["object"]))
    found, valid_at = merge(*lists, key=lambda claim: claim.commit), call.given["valid_at"]

    def draw(claims: list[Claim]) -> None:
        print_claims(claims)
        if valid_at and not any(claim.valid_from or claim.valid_to for claim in claims):
            remark(
                "These claims have no valid dates, so --valid-at lets all of them pass. "
                f"For what was believed then, use --as-of {valid_at.date()}."
            )

    if not call.show(found, draw, shown=_SHOWN, more=_go_on):
        hints.no_claims(call.repo, call.snapshot, call.given)


def _go_on(last: Claim) -> str:
    return f"add --after {short(last.id)}, or use --json."
