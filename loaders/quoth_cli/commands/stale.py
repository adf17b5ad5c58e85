"""quoth stale"""

from datetime import datetime

from quoth.review import Stale
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import short, when
from quoth_cli.render import clip, id_text, print_table, say, statement_text

_SHOWN = 50


@command_for("stale")
def command(call: Invocation) -> None:
    """List claims on an older schema, or whose inputs have ended. They are not wrong for that.

    Example: `quoth stale --unchecked-since 2025-01-01`
    """
    found, since = call.items(_SHOWN), call.given["unchecked_since"]
    if call.as_json:
        found = (each.claim.model_dump() | each.model_dump(exclude={"claim"}) for each in found)

    def draw(listed: list[Stale]) -> None:
        rows = ((id_text(s.claim.id), statement_text(s.claim), _why(s, since)) for s in listed)
        print_table(["Id", "Claim", "Why"], rows)

    if not call.show(found, draw, shown=_SHOWN) and not call.as_json:
        say("No claim is stale.")


def _why(found: Stale, since: datetime | None) -> str:
    reasons = []
    if found.newer_schema:
        version = found.claim.provenance.schema_version
        reasons.append(f"on schema {version}, which {found.newer_schema} follows")
    if found.ended_inputs:
        reasons.append(f"its input {', '.join(map(short, found.ended_inputs))} has ended")
    if found.newer_source:
        reasons.append(f"{found.claim.provenance.source} has a newer version")
    if found.unchecked:
        reasons.append(f"not checked since {when(since).removesuffix(' 00:00:00')}")
    return clip("; ".join(reasons))
