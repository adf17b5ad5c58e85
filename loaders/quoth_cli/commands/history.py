"""`quoth history`."""

from collections import deque

from quoth import Claim
from quoth_cli.changes import changes
from quoth_cli.declared import Invocation, command_for
from quoth_cli.options import Limit
from quoth_cli.output import emit, remark, short, when
from quoth_cli.render import claim_line, clip, receipt_text, say

_SHOWN = 50


@command_for("history", without=["after"])
def command(call: Invocation, limit: Limit = None) -> None:
    """Show the versions of a claim, oldest first, and what changed at each step.

    Of a long history, the newest 50 are shown.

    Example: `quoth history 3f2a91`
    """
    if call.as_json:
        for claim in deque(call(), limit) if limit else call():
            emit(claim)
        return
    newest = deque(enumerate(call()), limit or _SHOWN)
    if hidden := newest[0][0]:
        remark(f"Earlier versions not shown: {hidden:,}. Raise --limit, or use --json.")
    known = {claim.id: claim for _, claim in newest}
    for _, claim in newest:
        _step(claim, [known.get(old) or call.snapshot.get(old) for old in claim.supersedes])


def _step(claim: Claim, olds: list[Claim]) -> None:
    links = [f"restores {short(claim.restores)}"] if claim.restores else []
    if olds:
        links.append(f"supersedes {', '.join(short(old.id) for old in olds)}")
    _event(claim.commit, when(claim.recorded_at), " and ".join(links) or "created")
    say(claim_line(claim), indent=2)
    for old in olds:
        for line in changes(old, claim):
            say(f"from {short(old.id)}" if len(olds) > 1 else "", line, indent=2)
    for receipt in filter(None, [claim.provenance, claim.retracted_by]):
        if receipt is claim.retracted_by:
            _event(claim.ended_commit, when(claim.ended_at), f"retracts {short(claim.id)}")
        reason = f": {clip(receipt.reason)}" if receipt.reason else ""
        say(receipt_text(receipt) + reason, style="dim", indent=2)


def _event(commit: int | None, time: str, what: str) -> None:
    say(f"Commit {commit}, {time}: {what}", style="bold")
