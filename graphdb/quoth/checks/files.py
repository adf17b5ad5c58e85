"""Reads checks and watches, from a file or from the graph."""

from quoth.ledger import Snapshot
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.views.files import Section, sections

SCHEMA, SAVED = "quoth/check/1", "checks"
"""The system claim that holds a file's text. The source's version does not hold it, since search,
context and extraction would take it for a document."""


def read_checks(file: Source) -> list[Section]:
    return sections(file, ("check", "watch"), "every service has an owner")


def no_checks(file: Source) -> InvalidInput:
    return InvalidInput(f"{file.name} holds no check. One starts with a line: // check: NAME")


def saved_files(snapshot: Snapshot) -> dict[str, Claim]:
    """By the name of its source, the claim that holds each saved file."""
    claims = snapshot.claims(kind="system", predicate=SAVED)
    return {claim.subject: claim for claim in claims if not claim.erased}


def saved_checks(snapshot: Snapshot) -> list[Section]:
    """The checks and watches that are saved, file by file."""
    return [
        section
        for name, claim in sorted(saved_files(snapshot).items())
        for section in read_checks(Source(name=name, text=claim.fields["text"]))
    ]
