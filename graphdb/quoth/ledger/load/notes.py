"""What a load records about itself: the version that it loaded, and what it found unchanged."""

from collections.abc import Iterable
from functools import cache

from quoth.ledger.load.options import Load
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.rules import Rules
from quoth.ledger.read.reader import ranges
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema
from quoth.model.times import stamp


@cache
def load_rules() -> Rules:
    text, number = {"type": "string"}, {"type": "integer"}
    loaded = dict.fromkeys(("digest", "at", "extractor", "schema_version"), text)
    predicates = {
        "loaded": {"fields": {**loaded, "complete": {"type": "boolean"}, "details": {}}},
        "confirmed": {"fields": {"first": number, "last": number, "count": number, "places": {}}},
    }
    return Rules.of(Schema.model_validate({"version": "quoth/load/1", "predicates": predicates}))


def confirmation(run: str, places: Iterable[int]) -> Note:
    """That a run found these claims unchanged. `places` holds [first, last] stretches."""
    stretches = ranges(places)
    fields = {
        "first": stretches[0][0],
        "last": stretches[-1][1],
        "count": sum(last - first + 1 for first, last in stretches),
        "places": stretches,
    }
    return Note(system_receipt(load_rules(), run), run, "confirmed", None, fields, mode="event")


def finished(version: Source, run: str, options: Load) -> Note:
    """That this version of a source was loaded to its end."""
    provenance = options.provenance or Provenance()
    fields = {
        "digest": version.digest,
        "at": options.at and stamp(options.at),
        "extractor": provenance.extractor,
        "schema_version": provenance.schema_version,
        "complete": options.complete,
        "details": dict(options.details) or None,
    }
    by = system_receipt(load_rules(), run)
    return Note(by, version.name, "loaded", None, fields, mode="event", sources=[version])
