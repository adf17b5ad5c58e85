"""Routes for the lists and marks on Studio's pages, where no other route gives them."""

from contextlib import suppress
from typing import Annotated

from fastapi import Query

from quoth import Claim, NotFound, Snapshot, inbox, query, usage
from quoth.api.paging import WHOLE
from quoth.beliefs import Belief
from quoth.beliefs.listing import supported_by
from quoth.explain.forward import citing, taken_from
from quoth.review.latest import wrong_among
from quoth.trace import trees
from quoth_server.rest.paging import Page, Pager
from quoth_server.rest.routes import Routes

router = Routes(tags=["Studio"])

Ids = Annotated[list[str], Query(max_length=100, description="A whole id. Repeat it for several.")]


class InboxPage(Page[inbox.Item]):
    """`waiting` counts the items that are not done. Unless `complete`, there are more."""

    waiting: int
    total: int
    complete: bool


class CountedClaims(Page[Claim]):
    total: int


@router.read("/inbox", WHOLE, drafts=True)
def inbox_page(snapshot: Snapshot, pager: Pager, queue: inbox.Queue) -> InboxPage:
    """One queue of what needs review, with the unreviewed first. It reads up to 10,000 items."""
    items, complete = inbox.items(snapshot, queue)
    waiting = sum(not item.done for item in items)
    page = pager.page(WHOLE, lambda: items)
    return InboxPage(**page, waiting=waiting, total=len(items), complete=complete)


@router.read("/source/claims", WHOLE)
def source_claims(
    snapshot: Snapshot, pager: Pager, name: str, version: str | None = None, derived: bool = False
) -> CountedClaims:
    """The active claims that cite a source, or all that cite one `version` of it, by its id.

    With `derived`, the active claims that come from its passages without citing it.
    """
    most = pager.place.skip + pager.limit + 1
    claims, total = (
        taken_from(snapshot, name, limit=most)
        if derived
        else citing(snapshot, name, version, limit=most)
    )
    return CountedClaims(**pager.page(WHOLE, lambda: claims), total=total)


@router.read("/trace/failure")
def first_failure(snapshot: Snapshot, run: str) -> str | None:
    """The id of the first step beneath a run that failed by itself."""
    return trees.first_failure(snapshot, run)


@router.read("/source/versions", WHOLE)
def source_versions(snapshot: Snapshot, name: str, limit: int) -> list[query.SourceVersion]:
    """The versions of a source, newest first."""
    found = snapshot.sources(name=name, versions=limit)
    return [version for source in found for version in source.versions]


@router.read("/impact/claims", WHOLE)
def impact_claims(snapshot: Snapshot, claim: str, limit: int) -> list[Claim]:
    """The claims, of any status, that are derived directly from a claim."""
    return [node.claim for node in snapshot.impact(claim=claim, depth=1, limit=limit + 1).nodes[1:]]


@router.read("/usage/uses", WHOLE)
def uses(
    snapshot: Snapshot,
    limit: int,
    work: str | None = None,
    claim: str | None = None,
    source: str | None = None,
) -> tuple[usage.Use, ...]:
    """The uses by a piece of work, or of a claim or a source, newest first. Give one of them."""
    return snapshot.lineage(work=work, claim=claim, source=source, limit=limit).uses


@router.read("/usage/retrievals", WHOLE)
def retrievals(snapshot: Snapshot, work: str, limit: int) -> tuple[usage.Retrieval, ...]:
    """The searches that were made for a piece of work, newest first."""
    return snapshot.lineage(work=work, limit=limit).retrievals


@router.read("/judged-wrong/among")
def judged_wrong_among(snapshot: Snapshot, id: Ids) -> list[str]:
    """Those of some claims and versions of sources that are judged wrong."""
    return wrong_among(snapshot, id)


@router.read("/beliefs/behind", drafts=True)
def beliefs_behind(snapshot: Snapshot, id: Ids) -> list[Belief]:
    """The beliefs that some claims support, such as those of an answer's receipts."""
    claims = []
    for each in id:
        with suppress(NotFound):
            claims.append(snapshot.get(each))
    return supported_by(snapshot, claims)
