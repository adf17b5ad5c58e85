"""The only system claims that a client may have written: those of its loads and of its own runs.

A client gives what a note says. The server makes its receipt, its slot and its links.
"""

import json
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from quoth.ledger import Mode, Note, system_receipt
from quoth.model.base import Name
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source

Allowed = Mapping[tuple[str, str], Mode]
"""The mode of each built-in schema version and predicate."""

OF_LOADS: Allowed = {
    ("quoth/place/1", "placed"): "event",
    ("quoth/place/1", "moved"): "event",
    ("quoth/extract/1", "extracted"): "event",
    ("quoth/extract/1", "gone"): "event",
    ("quoth/extract/2", "failed"): "event",
    ("quoth/table/1", "read-as"): "update",
}
OF_RUNS: Allowed = {
    ("quoth/step/1", "consulted"): "event",
    ("quoth/step/1", "called"): "event",
    ("quoth/step/1", "checked"): "event",
    ("quoth/load/1", "confirmed"): "event",
}

_Place = Annotated[int, Field(ge=0, lt=2**63)]

_SHAPES: dict[str, dict[str, Any]] = {
    "checked": {"title": str, "contract": dict[str, Any], "faults": list[str]},
    "confirmed": {
        "count": Annotated[int, Field(ge=1, le=100_000)],
        "places": list[tuple[_Place, _Place]],
    },
    "read-as": {"former_types": list[str], "join": bool, "columns": dict[str, dict[str, Any]]},
}
"""What readers rely on in the fields that a built-in schema leaves open. No note is ever edited,
so a malformed one would break them for good."""


class SentNote(NamedTuple):
    version: str
    predicate: str
    run: Name
    agent: Name | None
    subject: Name
    object: str | None
    fields: dict[str, Any]
    claims: list[str]
    sources: list[Source]


def dump_note(note: object, allowed: Allowed) -> SentNote | None:
    """None for anything that no server would write."""
    if not isinstance(note, Note):
        return None
    by, said, about = note.encoded.by, note.encoded.content, note.topics
    if (what := (by.rules.version, said["predicate"])) not in allowed:
        return None
    subject, object_, fields = said["subject"], said.get("object"), said.get("fields", {})
    topics = list(about.claims), list(about.sources)
    return SentNote(what[0], what[1], by.run, by.agent, subject, object_, fields, *topics)


def load_note(sent: SentNote, allowed: Allowed) -> Note:
    mode, is_step = allowed.get((sent.version, sent.predicate)), sent.version == "quoth/step/1"
    if allowed is OF_RUNS:
        is_about_its_own = sent.subject == sent.run and (is_step or not sent.sources)
    else:
        is_about_its_own = all(source.name == sent.subject for source in sent.sources)
    if mode is None or not is_about_its_own or (sent.claims and not is_step) or not _fits(sent):
        raise InvalidInput("A client cannot write that system claim. Nothing was written.")
    return Note(
        system_receipt(sent.version, sent.run, sent.agent),
        *(sent.subject, sent.predicate, sent.object, sent.fields),
        mode=mode,
        claims=sent.claims,
        runs=[sent.run] if is_step else [],
        sources=sent.sources,
    )


def _fits(sent: SentNote) -> bool:
    for name, shape in _SHAPES.get(sent.predicate, {}).items():
        # A table's note leaves out what is empty.
        if name in sent.fields or sent.predicate != "read-as":
            try:
                TypeAdapter(shape).validate_json(json.dumps(sent.fields.get(name)), strict=True)
            except ValidationError:
                return False
    return True
