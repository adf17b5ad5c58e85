"""Gives claims the pages of their quotes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate

from quoth.format.encoding import Document
from quoth.model.claim import Claim
from quoth.model.pages import PAGE_BREAK, find_quote


def with_pages(claims: list[Claim], rows: Callable[..., list[Document]]) -> list[Claim]:
    """The claims, each with its `page` if it has one. `rows` runs a statement.

    This costs a round trip only if some quote was found in its source's text.
    """
    quoting: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.quote_match in ("exact", "whitespace") and not claim.erased:
            quoting[claim.provenance.source_id].append(claim)
    if not quoting:
        return claims
    # Only a quote with no span has to be sought, so only then is the text itself fetched.
    sources = [{"id": id, "seek": not all(c.span for c in its)} for id, its in quoting.items()]
    pages = {}
    for row in rows("ledger/read/pages", paged={"sources": sources, "page_break": PAGE_BREAK}):
        starts = list(accumulate((length + 1 for length in row["lengths"]), initial=0))
        for claim in quoting[row["id"]]:
            if span := claim.span or find_quote(claim.quote or "", row["text"]):
                pages[claim.id] = bisect_right(starts, span[0])
    return [c.model_copy(update={"page": pages[c.id]}) if c.id in pages else c for c in claims]
