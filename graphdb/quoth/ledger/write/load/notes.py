"""What a load records about itself, and what later loads learn from that.

Each commit of a load carries a `loading` note, and the last a `loaded` note. From these a later
load can tell which version was begun last, even if that load was killed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from quoth.format.encoding import present, random_hex
from quoth.ledger.held.steps import Placed
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.planner import Reloaded
from quoth.ledger.plan.state import Needs, Watch
from quoth.ledger.read.reader import Reader
from quoth.ledger.write.drafting.staleness import loaded_since
from quoth.ledger.write.load.options import Load
from quoth.model.errors import Conflict
from quoth.model.provenance import Provenance
from quoth.model.times import stamp


class Overtaken(Conflict):
    """Another complete load has changed what this one had read of its sources."""


def finished(options: Load, run: str) -> Note:
    """That the load's version of a source was loaded to its end."""
    assert options.version
    dated = {"at": options.at and stamp(options.at), "details": dict(options.details) or None}
    by, fields = system_receipt("quoth/load/1", run), _fields(options) | dated
    version = options.version
    return Note(by, version.name, "loaded", None, fields, mode="event", sources=[version])


@dataclass
class NotOvertaken:
    """The operation that refuses a commit of a complete load, if another has written its sources.

    This load last saw the graph at the commit `since`. `covers` tells whether a source's name and
    an extractor are among those that it is complete for. Its own notes hold its `token`.
    """

    options: Load
    since: int
    covers: Callable[[str, str | None], bool]
    token: str = field(default_factory=lambda: random_hex(16))

    def need(self, needs: Needs) -> None:
        if self.options.complete:
            needs.watch = Watch(self.since, self.token)

    def plan(self, changes: ChangeSet) -> None:
        for source, extractor in changes.state.loaded_meanwhile if self.options.complete else ():
            if source and self.covers(source, extractor):
                raise Overtaken(
                    f"Another load of {source} began while this one was writing, so this one "
                    "stopped part of the way. The graph will equal the other file. If this one "
                    "should stand, load it again."
                )


@dataclass(frozen=True)
class Loading:
    """The operation that notes a commit as part of a load, if it changes a user's claim."""

    options: Load
    token: str

    def need(self, needs: Needs) -> None:
        needs.source(system_receipt("quoth/load/2", "").source)
        if self.options.version:
            needs.source(self.options.version)

    def plan(self, changes: ChangeSet) -> None:
        options, version = self.options, self.options.version
        if changes.moves_clock and (version or options.complete):
            run = next(iter(changes.receipts.values())).by.run
            by, fields = system_receipt("quoth/load/2", run), _fields(options)
            subject, about = (version.name, [version]) if version else (run, [])
            fields["token"] = self.token
            Note(by, subject, "loading", None, fields, mode="event", sources=about).plan(changes)


def earlier_loads(head: Reader, options: Load) -> tuple[bool, Reloaded | None]:
    """Whether to skip this version and, if it is the one last loaded, when it was loaded."""
    version, fields = options.version, _fields(options)
    if version is None or not version.digest:
        return False, None
    (found,) = head.rows(
        "ledger/write/loaded",
        name=version.name,
        extractor=fields["extractor"],
        digest=version.digest,
        at=options.at and stamp(options.at),
        schema=fields["schema_version"],
        complete=options.complete,
    )
    ended = found["finished"]
    reloaded = Reloaded(ended, frozenset(found["commits"])) if ended else None
    return found["repeated"], _with_held_loads(head, version.name, fields, reloaded)


def _with_held_loads(
    head: Reader, source: str, fields: dict[str, Any], reloaded: Reloaded | None
) -> Reloaded | None:
    """A draft's loads of a source count as coming after the graph's."""

    def said(note: Placed, *names: str) -> dict[str, Any]:
        return present(**{name: note.content.get("fields", {}).get(name) for name in names})

    notes = [
        note
        for note in (head.held.notes(source, "loading", "loaded") if head.held else ())
        if said(note, "extractor").get("extractor") == fields["extractor"]
    ]
    if not (notes and head.held):
        return reloaded
    same = list(takewhile(lambda note: said(note, *fields) == present(**fields), reversed(notes)))
    commits = frozenset(note.commit for note in same)
    if reloaded and len(same) == len(notes):
        return Reloaded(reloaded.finished, reloaded.commits | commits)
    ends = [note.commit for note in same if note.content["predicate"] == "loaded"]
    is_last = ends and not loaded_since(head, head.held, [source])
    return Reloaded(min(ends), commits) if is_last else None


def _fields(options: Load) -> dict[str, Any]:
    provenance = options.provenance or Provenance()
    return {
        "digest": options.version and options.version.digest,
        "extractor": provenance.extractor,
        "schema_version": provenance.schema_version,
        "complete": options.complete,
    }
