"""What each kind of file gives the reader of property graphs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from quoth.model.load import Rejected

OWN_LABEL = re.compile("Quoth[A-Z_].*")
OWN_MARKS = {
    **dict.fromkeys(("Entity", "Source", "Run", "Schema"), "quoth_key"),
    **dict.fromkeys(("Claim", "Provenance"), "quoth_digest"),
    "Commit": "quoth_contents",
}
"""Users' nodes may have these labels too, so quoth's are known by a property."""


class NodeEntry(NamedTuple):
    """`id` is what the file's relationships call it. `formats` types the text of some properties.

    Each item of a property that is among the `lists` is a claim of its own. An `implied` node is
    only known as the end of a relationship, and gives way to a node with its id.
    """

    where: str
    id: str
    labels: Sequence[str]
    properties: dict[str, Any]
    formats: Mapping[str, str] = {}
    lists: Sequence[str] = ()
    implied: bool = False


class LinkEntry(NamedTuple):
    """`start` and `end` are the ids of nodes."""

    where: str
    start: str
    type: str | None
    end: str
    properties: dict[str, Any]
    formats: Mapping[str, str] = {}


class DatabaseEntry(NamedTuple):
    """Opens the copy of a live database, with its `labels` and its uniqueness constraints.

    `keys` holds a label and its properties for each constraint. It is None if they are hidden.
    """

    labels: Sequence[str]
    keys: Sequence[tuple[str, Sequence[str]]] | None


Entry = NodeEntry | LinkEntry | DatabaseEntry | Rejected


def is_own(node: NodeEntry) -> bool:
    """Whether quoth made a node, as part of a ledger or a view."""
    return any(
        OWN_MARKS.get(label) in node.properties or OWN_LABEL.fullmatch(label)
        for label in node.labels
    )
