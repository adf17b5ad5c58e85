"""`quoth supersede`."""

from typing import Annotated

import typer

from quoth import Correction, Statement
from quoth.ledger import SCRATCH
from quoth.model.correction import corrected
from quoth_cli import content, receipt
from quoth_cli.changes import changes
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, short
from quoth_cli.render import Cell, claim_line, say
from quoth_cli.render_usage import tell_what_rested


@command_for("supersede", without=["id", "statement", "provenance"])
def command(
    call: Invocation,
    parts: content.Parts,
    flags: receipt.Flags,
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="The claim, or several to merge.")],
    unset: content.Unset = None,
    subject: content.Subject = None,
    predicate: content.PredicateFlag = None,
    object: content.Object = None,
    source_file: content.SourceFile = None,
) -> None:
    """Correct a claim with a new one, or merge several. The old ones stay in the history.

    Content, source and schema are the first old claim's, unless flags say otherwise. An empty
    value, as in `--valid-to ""`, clears a part.

    Example: `quoth supersede 3f2a91 --set confidence=0.9 --run extraction-029 --schema v2`
    """
    now = call.snapshot
    olds = list(dict.fromkeys(map(now.get, ids)))
    old, ids = olds[0], [claim.id for claim in olds]
    cited = content.source(flags.source, source_file)
    by = flags.provenance(cited, need_run=not now.graph.startswith(SCRATCH))
    given = parts.given(subject=subject, predicate=predicate)
    version = flags.schema or old.provenance.schema_version
    declared = content.declared(now, version, predicate or old.predicate)
    if object is not None:
        given["object"] = content.value(object, declared.object, old.object) if object else None
    kept = {name: value for name, value in old.fields.items() if name not in (unset or ())}
    fields = content.fields(parts.set, declared, kept)
    change: Correction | Statement = Correction(**given, fields=fields, unset=tuple(unset or ()))
    if flags.extractor == "" and isinstance(change, Correction):
        # A receipt has no way to say "no extractor" but to be given whole.
        change, by = corrected(olds, change, by)
        by = by.model_copy(update={"extractor": None})
    new = call(id=ids, statement=change, provenance=by)
    tell_what_rested(now, ids)
    if call.as_json:
        emit(new)
        return
    say(f"Superseded {', '.join(map(short, ids))} in {call.place(new.commit)}.")
    if call.given["wrong"]:
        same = "draft" if call.draft else "commit"
        say(f"The verdict `wrong` was recorded in the same {same}.", style="dim")
    say(claim_line(new, receipt=True))
    lines: list[Cell] = [*changes(old, new)]
    for line in lines or ["The content is the same; only the receipt is new."]:
        say(line, indent=2)
