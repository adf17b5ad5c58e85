"""Where each source's file lies, and so which source a file is the next version of."""

from quoth.places.folders import sort_out
from quoth.places.held import held_files
from quoth.places.place import Place
from quoth.places.records import (
    Whereabouts,
    gone_note,
    known_files,
    paths_of,
    stored_name,
    versions_with_text,
)
from quoth.places.sightings import Documents, Listing, Located, Sighting, Sorting
from quoth.places.sources import take_place

__all__ = [
    "Documents",
    "Listing",
    "Located",
    "Place",
    "Sighting",
    "Sorting",
    "Whereabouts",
    "gone_note",
    "held_files",
    "known_files",
    "paths_of",
    "sort_out",
    "stored_name",
    "take_place",
    "versions_with_text",
]
