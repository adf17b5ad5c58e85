"""Finds a graph's drafts. An open one has nodes of its own, and a closed one a system claim."""

from datetime import datetime
from typing import Literal

from quoth.forwarding import forwarded
from quoth.ledger import DraftHead, Held, Repository, shelf_of, writer_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, NotFound
from quoth.model.names import draft_name

SCHEMA = "quoth/draft/1"


class Draft(Frozen):
    """A draft, and how many claims it creates, supersedes and retracts.

    `revision` is a digest of its content. It is "closing" while it is being approved or rejected.
    `writers` are the tokens that wrote to it. Once it is closed, `agent` is who closed it, in the
    run `run`, which ended with the commit `commit`. `overruled` names the checks that it failed,
    and in spite of which it was approved for that `reason`.
    """

    name: str
    revision: str
    status: Literal["open", "closing", "approved", "rejected"]
    created: int
    superseded: int
    retracted: int
    written_at: datetime
    writers: tuple[str, ...] = ()
    agent: str | None = None
    reason: str | None = None
    overruled: tuple[str, ...] = ()
    run: str | None = None
    commit: int | None = None


@forwarded
def list_drafts(repo: Repository, *, closed: bool = False) -> list[Draft]:
    """The open drafts, by name. With `closed`, then the closed ones, the latest first."""
    found = [described(head) for head in shelf_of(writer_of(repo)).heads()]
    return found + (closed_drafts(repo, None) if closed else [])


@forwarded
def get_draft(repo: Repository, name: str) -> Draft:
    """The draft that is open under a name, or else the last that was."""
    found = [described(head) for head in shelf_of(writer_of(repo)).heads(draft_name(name))]
    if not (found := found or closed_drafts(repo, name)):
        raise unknown(repo, name)
    return found[0]


def open_draft(repo: Repository, name: str, revision: str | None = None) -> tuple[DraftHead, Held]:
    """The head and the steps of an open draft, which must be at `revision` if that is given."""
    held = shelf_of(writer_of(repo)).read(draft_name(name))
    if not (held.draft and held.draft.id):
        raise unknown(repo, name)
    if revision not in (None, held.draft.revision):
        raise Conflict(
            f"Draft {name} has changed: it is at revision {held.draft.revision}, not "
            f"{str(revision)[:64]}. Review it again. Nothing was written."
        )
    return held.draft, held


def unknown(repo: Repository, name: str) -> NotFound:
    last = closed_drafts(repo, name)
    if last:
        return not_open(last[0])
    return NotFound(
        f"There is no draft {name} in graph {repo.graph}. `quoth draft list` shows those there are."
    )


def not_open(closed: Draft) -> NotFound:
    return NotFound(f"Draft {closed.name} was {closed.status} in commit {closed.commit}.")


def notes_on(repo: Repository, name: str | None, *predicates: str) -> list[Claim]:
    """The system claims about the drafts of one name, or of any, the latest first."""
    now = repo.now()
    found = (now.claims(kind="system", subject=name, predicate=each) for each in predicates)
    notes = [note for some in found for note in some if note.provenance.schema_version == SCHEMA]
    return sorted(notes, key=lambda note: -note.commit)


def closed_drafts(repo: Repository, name: str | None) -> list[Draft]:
    return [
        Draft.model_validate(
            {
                **{field: value for field, value in note.fields.items() if field != "draft"},
                "name": note.subject,
                "status": note.predicate,
                "written_at": note.recorded_at,
                "commit": note.commit,
                **note.provenance.model_dump(include={"agent", "reason", "run"}),
            }
        )
        for note in notes_on(repo, name, "approved", "rejected")
    ]


def described(head: DraftHead) -> Draft:
    shown = {name: value for name, value in head._asdict().items() if name in Draft.model_fields}
    status = "closing" if head.closing else "open"
    return Draft.model_validate({**shown, "status": status, "commit": None})
