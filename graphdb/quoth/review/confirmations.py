"""When a later load found a claim unchanged."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from quoth.format.record import Range, joined
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.times import stamp

_NOTES_AT_ONCE = 8


class Confirmation(Frozen):
    """The load that found a claim unchanged."""

    run: str
    commit: int
    recorded_at: datetime


@forwarded
def last_confirmed(snapshot: Snapshot, id: str) -> Confirmation | None:
    """The last load to find this claim unchanged, if any has."""
    reader = reader_of(snapshot)
    for note in _notes(reader, id=reader.get(id).id, since=None):
        if covers(note["places"], note["covering"]):
            return Confirmation(**{name: note[name] for name in Confirmation.model_fields})
    return None


def confirmed_since(reader: Reader, since: datetime) -> list[Range]:
    """The places of the claims that loads have found unchanged from a moment on."""
    stretches: list[Range] = []
    for note in _notes(reader, id=None, since=stamp(since)):
        stretches = joined(sorted(stretches + note["places"]))
    return stretches


def covers(stretches: list[Range], place: int) -> bool:
    index = bisect_right(stretches, place, key=lambda stretch: stretch[0])
    return index > 0 and place <= stretches[index - 1][1]


def _notes(reader: Reader, **wanted: str | None) -> Iterator[dict[str, Any]]:
    before = reader.everything()[0][1] + 1
    while page := reader.rows(
        "review/confirmations", before=before, limit=_NOTES_AT_ONCE, **wanted
    ):
        for note in page:
            yield {**note, "places": json.loads(note["places"])["fields"]["places"]}
        if len(page) < _NOTES_AT_ONCE:
            return
        before = page[-1]["place"]
