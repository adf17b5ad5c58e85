"""`quoth record`."""

from typing import Annotated

import typer

from quoth import MissingReceipt, Statement
from quoth.ledger import SCRATCH
from quoth_cli import content, receipt
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, short
from quoth_cli.render import claim_line, say


@command_for("record", without=["statement", "provenance"])
def command(
    call: Invocation,
    parts: content.Parts,
    flags: receipt.Flags,
    subject: Annotated[str, typer.Argument(metavar="SUBJECT", help="An entity's name.")],
    predicate: Annotated[str, typer.Argument(metavar="PREDICATE", help="What is said of it.")],
    object: Annotated[
        str | None, typer.Argument(metavar="OBJECT", help="An entity, or a typed value.")
    ] = None,
    source_file: content.SourceFile = None,
) -> None:
    """Record one claim. It supersedes whatever differs in its slot.

    Example: `quoth record checkout-api caused-by "expired cert" --source PM-2117 --run r1
    --schema v1`
    """
    by = flags.provenance(content.source(flags.source, source_file), need_run=False)
    needed = {"--source NAME": by.source, "--run ID": by.run, "--schema VERSION": flags.schema}
    missing = [flag for flag, value in needed.items() if value is None]
    if missing and not call.repo.graph.startswith(SCRATCH):
        raise MissingReceipt(
            f"Every claim needs a receipt. Add {' and '.join(missing)}. "
            + ("" if by.run else "QUOTH_RUN can stand for --run. ")
            + ("" if flags.schema else "`quoth schema list` shows the versions. ")
            + "Nothing was written."
        )
    declared = content.declared(call.snapshot, flags.schema, predicate)
    statement = Statement(
        subject=subject,
        predicate=predicate,
        object=None if object is None else content.value(object, declared.object),
        fields=content.fields(parts.set, declared, {}),
        **{name: part for name, part in parts.given().items() if part is not None},
    )
    with call.repo.transaction(**call.given) as transaction:
        change = transaction.record(statement, by)
    claim = change.claim
    if call.as_json:
        emit(claim)
        return
    if change.outcome == "unchanged":
        is_held = claim.commit > (transaction.commit or 0)
        holder = call.place(claim.commit) if is_held else f"commit {claim.commit}"
        say(f"Unchanged: {holder} recorded this already.")
    else:
        replaced = ", ".join(map(short, claim.supersedes))
        say(
            f"Recorded in {call.place(claim.commit)}"
            + (f", superseding {replaced}." if replaced else ".")
        )
    say(claim_line(claim, receipt=True))
    if claim.quote_match == "not_found":
        say("The quote is not in the source's text.", style="yellow")
