"""The routes behind Studio's search box, and its box for a question in plain words."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal

from quoth import AmbiguousId, Claim, InvalidInput, NotFound, Snapshot
from quoth.context import Context
from quoth.model.base import Frozen
from quoth.search import Hit, Mode, Passage
from quoth_server.access import Service
from quoth_server.rest import markup
from quoth_server.rest.documents import Excerpt
from quoth_server.rest.routes import Routes

router = Routes(tags=["Studio"])

_BEFORE, _AFTER = 50, 160
_BUDGET = 2000
_INLINE = {"a", "code", "em", "mark", "s", "strong"}


class Named(Frozen):
    """Something whose name or id is the text that was sought. A claim may have any status."""

    type: Literal["claim", "entity", "work", "run"]
    id: str
    claim: Claim | None = None


class ShownHit(Hit):
    """A hit. That of a source has a `snippet`: the words around its match, with no Markdown."""

    snippet: Excerpt | None = None


class Findings(Frozen):
    """What has the name or id, and then what holds the words."""

    named: list[Named]
    hits: list[ShownHit]
    warnings: tuple[str, ...]


class ShownContext(Context):
    """A context, with each of its passages as Markdown's `pieces`."""

    pieces: list[list[markup.Piece]]


@router.read("/find/context", drafts=True)
def find_context(
    snapshot: Snapshot, service: Service, question: str, mode: Literal["text", "hybrid"] = "text"
) -> ShownContext:
    """A context for a person to read. Nothing is recorded."""
    asked = {"question": question, "budget": _BUDGET, "mode": mode, "work": None}
    found = service.context(snapshot, record=False, **asked)
    pieces = [markup.markdown(passage.text) or [] for passage in found.passages]
    return ShownContext(**dict(found), pieces=pieces)


@router.read("/find", drafts=True)
def find(
    snapshot: Snapshot,
    service: Service,
    text: str,
    mode: Mode = "text",
    only: Literal["claims", "sources"] | None = None,
    limit: int = 10,
) -> Findings:
    """A search for a person to read. Looking around is not retrieving, so nothing is recorded."""
    found = service.search(snapshot, text, record=False, mode=mode, only=only, limit=limit)
    hits = [
        ShownHit(**dict(hit), snippet=hit.source and _snippet(hit.source)) for hit in found.hits
    ]
    named = [] if only == "sources" else list(_named(snapshot, text.strip()))
    return Findings(named=named, hits=hits, warnings=found.warnings)


def _named(snapshot: Snapshot, name: str) -> Iterator[Named]:
    def unless_missing(look: Callable[[], Any]) -> Any:
        with suppress(NotFound, AmbiguousId, InvalidInput):
            return look()

    if claim := unless_missing(lambda: snapshot.get(name)):
        yield Named(type="claim", id=claim.id, claim=claim)
    if entity := unless_missing(lambda: snapshot.entity(name, limit=0)):
        yield Named(type="entity", id=entity.name)
    work = unless_missing(lambda: snapshot.lineage(work=name, limit=0))
    if work and work.total_uses + work.total_retrievals:
        yield Named(type="work", id=name)
    if unless_missing(lambda: snapshot.get_run(name)):
        yield Named(type="run", id=name)


def _snippet(passage: Passage) -> Excerpt:
    text, match = passage.text, passage.match
    mark = match and (match[0] - passage.span[0], match[1] - passage.span[0])
    pieces = markup.markdown(text, mark) or markup.plain(text, mark)
    said, ends = "", []
    for piece in pieces:
        if piece.tag == "mark":
            ends.append(len(said))
        said += piece.text or ("" if piece.tag in _INLINE or piece.type == "text" else " ")
    start, end = (ends[0], ends[-1]) if ends else (0, 0)
    before, quote, after = (
        re.sub(r"\s+", " ", s) for s in (said[:start], said[start:end], said[end:])
    )
    before, after = before.lstrip(), after.rstrip()
    return Excerpt(
        before=before if len(before) <= _BEFORE else "…" + before[-_BEFORE:].split(" ", 1)[-1],
        quote=quote,
        after=after if len(after) <= _AFTER else after[:_AFTER] + "…",
        span=match or passage.span,
        page=passage.page,
    )
