"""What a load records about itself, and how a complete load notices another of the same source.

Each commit of a load carries a `loading` note, and the last a `loaded` note. From these a later
load can tell which version was begun last, even if that load was killed.
"""

from collections.abc import Callable
from typing import Any

from quoth.format.encoding import random_hex
from quoth.ledger.plan.changes import ChangeSet
from quoth.ledger.plan.notes import Note, system_receipt
from quoth.ledger.plan.state import Needs, Watch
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


class Marks:
    """Checks and marks each commit of one load.

    A complete load retracts what it found absent when it read the graph, at commit `since`.
    `covers` tells whether a source name and extractor are among those that it is complete for.
    """

    def __init__(
        self, options: Load, since: int, covers: Callable[[str, str | None], bool]
    ) -> None:
        self.since = since
        self._options, self._covers, self._token = options, covers, random_hex(16)

    def need(self, needs: Needs) -> None:
        needs.source(system_receipt("quoth/load/2", "").source)
        if self._options.version:
            needs.source(self._options.version)
        if self._options.complete:
            needs.watch = Watch(self.since, self._token)

    def check(self, changes: ChangeSet) -> None:
        for source, extractor in changes.state.loaded_meanwhile:
            if source and self._covers(source, extractor):
                raise Overtaken(
                    f"Another load of {source} began while this one was writing, so this one "
                    "stopped part of the way. The graph will equal the other file. If this one "
                    "should stand, load it again."
                )

    def mark(self, changes: ChangeSet) -> None:
        """Note that a commit is part of this load, if it changes a user's claim."""
        options, version = self._options, self._options.version
        if changes.moves_clock and (version or options.complete):
            run = next(iter(changes.receipts.values())).by.run
            by, fields = system_receipt("quoth/load/2", run), _fields(options)
            subject, about = (version.name, [version]) if version else (run, [])
            fields["token"] = self._token
            Note(by, subject, "loading", None, fields, mode="event", sources=about).plan(changes)


def _fields(options: Load) -> dict[str, Any]:
    provenance = options.provenance or Provenance()
    return {
        "digest": options.version and options.version.digest,
        "extractor": provenance.extractor,
        "schema_version": provenance.schema_version,
        "complete": options.complete,
    }
