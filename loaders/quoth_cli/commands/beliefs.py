"""`quoth beliefs`."""

from itertools import chain

from rich.text import Text

from quoth import Snapshot
from quoth.beliefs import Belief
from quoth.beliefs.nearest import near_names
from quoth.format.encoding import shown
from quoth_cli.content import readings
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import remark
from quoth_cli.render import Cell, clip, fields_text, id_text, print_table, valid_text

_SHOWN = 50


@command_for("beliefs")
def command(call: Invocation) -> None:
    """List what the graph holds to be true: one answer, under one name, with its rivals.

    Example: `quoth beliefs --subject Alien --predicate director`
    """
    snapshot, object = call.snapshot, call.given["object"]
    found = chain.from_iterable(call.items(_SHOWN, object=each) for each in readings(object))
    none = f"No beliefs match in graph {snapshot.graph}, as of commit {snapshot.commit}."
    more = "raise --limit, or add --subject or --predicate."
    if not call.show(found, _print, shown=_SHOWN, none=none, more=more):
        _suggest(snapshot, call.given["subject"] or object)


def _print(listed: list[Belief]) -> None:
    headers = ["Subject", "Predicate", "Object", "Fields", "Valid", "Kind", "Support", "Claim"]
    print_table([*headers, "Rivals", "Decided by"], map(_row, listed))


def _row(belief: Belief) -> list[Cell]:
    decided = belief.decided_by or ""
    return [
        clip(belief.subject, 60),
        clip(belief.predicate, 40),
        clip(belief.object, 60),
        clip(fields_text(belief.fields), 40),
        valid_text(belief),
        "" if belief.kind == "fact" else belief.kind,
        str(belief.support),
        id_text(belief.claims[0]),
        clip(", ".join(clip(rival.object, 40) or "(none)" for rival in belief.rivals[:9]), 60),
        Text(f"{decided} (disputed)", "yellow") if belief.disputed else decided,
    ]


def _suggest(snapshot: Snapshot, name: str | None) -> None:
    if name is None:
        return
    if any(snapshot.claims(subject=name, limit=1)):
        remark("`quoth entity` lists its claims, and `quoth show` says why one is not believed.")
    elif near := near_names(snapshot, name):
        remark(f"Did you mean {' or '.join(map(shown, near))}?")
