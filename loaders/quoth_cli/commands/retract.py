"""`quoth retract`."""

from typing import Annotated

import typer

from quoth.ledger import SCRATCH
from quoth_cli import receipt
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit
from quoth_cli.render import claim_line, count, say
from quoth_cli.render_usage import tell_what_rested


@command_for("retract", without=["id", "provenance"])
def command(
    call: Invocation,
    flags: receipt.Flags,
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="The claims to end.")],
) -> None:
    """End claims with no successor, in one commit. Source and schema default to each claim's own.

    Example: `quoth retract 3f2a91 --run review-7 --reason "Not in the postmortem"`
    """
    repo, wrong = call.repo, call.given["wrong"]
    by = flags.provenance(flags.source, need_run=not repo.graph.startswith(SCRATCH))
    ids = list(dict.fromkeys(call.snapshot.get(id).id for id in ids))
    with repo.transaction(by, at=call.given["at"]) as transaction:
        ended = [transaction.retract(id, wrong=wrong) for id in ids]
    tell_what_rested(repo.now(), ids)
    if not call.as_json:
        say(f"Retracted {count(len(ended), 'claim')} in {call.place(transaction.commit)}.")
        if wrong:
            same = "draft" if call.draft else "commit"
            say(f"The verdict `wrong` was recorded in the same {same}.", style="dim")
    for pending in ended:
        emit(pending.claim) if call.as_json else say(claim_line(pending.claim))
