"""The last word on everything that has been reviewed."""

from collections.abc import Sequence
from typing import Literal

from quoth.beliefs.verdicts import verdicts
from quoth.ledger import Snapshot, reader_of
from quoth.review.verdicts import Review


def latest_reviews(snapshot: Snapshot, of: Literal["claims", "sources"]) -> dict[str, Review]:
    """The latest review given on each claim, or on each version of a source, by that one's id.

    A verdict can reach further than the claim that it was given on: see `beliefs/verdicts.py`.
    """
    rows = reader_of(snapshot).rows("review/latest", of_sources=of == "sources")
    return {row["topic"]: Review(**row["review"]) for row in rows}


def wrong_among(snapshot: Snapshot, ids: Sequence[str]) -> list[str]:
    """Those of some claims and versions of sources that a verdict of `wrong` reaches."""
    found = {id: verdict for id, (_, verdict) in verdicts(snapshot, ids).items()}
    found |= {id: given.verdict for id, given in latest_reviews(snapshot, "sources").items()}
    return [id for id in ids if found.get(id) == "wrong"]
