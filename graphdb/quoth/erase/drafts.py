"""Takes what is erased out of a graph's drafts. They are in no hash, so they are rewritten."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from quoth.erase.targets import Target
from quoth.format import slots
from quoth.ledger import (
    DraftHead,
    Held,
    PlannedChange,
    Step,
    WholeReading,
    Writer,
    pages_of,
    shelf_of,
)
from quoth.model.errors import Conflict
from quoth.model.provenance import Source


def open_drafts(writer: Writer) -> list[Held]:
    shelf = shelf_of(writer)
    found = (shelf.read(head.name) for head in shelf.heads())
    return [held for held in found if held.pages]


@dataclass
class Cut:
    """What an erasure takes from one draft: `taken` gives those steps by their places."""

    held: Held
    taken: dict[int, Step] = field(default_factory=dict)

    @property
    def head(self) -> DraftHead:
        assert self.held.draft
        return self.held.draft

    @property
    def texts(self) -> list[str]:
        return [it.text for it in self.taken.values() if isinstance(it, Source) and it.text]

    def rest(self) -> Iterator[tuple[int, Step]]:
        return (each for each in self.held.steps() if each[0] not in self.taken)


def cuts(drafts: Sequence[Held], target: Target, ids: Collection[str], block: bool) -> list[Cut]:
    """What each draft holds of a target, and all in it that rests on that, or on the claims `ids`.

    A draft that is being approved cannot be rewritten, since part of it may be in the graph.
    """
    found = [_cut(held, target, {*ids, *target.ids}, block) for held in drafts]
    for cut in found:
        if cut.taken and cut.head.closing:
            raise Conflict(
                f"Draft {cut.head.name} holds some of this, and is being approved or rejected. "
                "Let that finish, or run it again if it was cut short. Then erase again."
            )
    return found


def take_out(writer: Writer, target: Target, ids: Collection[str], block: bool) -> bool:
    """Rewrite the drafts without the target. Says whether any held it."""
    shelf, changed = shelf_of(writer), False
    while True:
        commit = writer.now().commit
        due = [cut for cut in cuts(open_drafts(writer), target, ids, block) if cut.taken]
        # A closed draft may still have its pages.
        shelf.sweep()
        changed |= bool(due)
        if all(shelf.rewrite(cut.head, pages_of(cut.rest()), commit) for cut in due):
            return changed


def _cut(held: Held, target: Target, gone: set[str], block: bool) -> Cut:
    cut, paths = Cut(held), set(target.paths)
    moves = (note for note in held.notes(None, "moved") if note.content["subject"] in paths)
    paths |= {note.content["fields"]["path"] for note in moves}
    # The start of a load names its file, and its end may quote that in an error.
    titles = {f"load {path}" for path in paths}
    starts = held.notes(None, "started") if paths else []
    loads = {it.content["subject"] for it in starts if it.content["fields"].get("title") in titles}
    for place, step in held.steps():
        if isinstance(step, Source):
            is_taken = step.name in paths
        elif isinstance(step, WholeReading):
            is_taken = step.source in paths
        elif isinstance(step, PlannedChange):
            is_taken = (
                _rests_on(step, gone) or _tells_of(step, paths, loads) or _says(step, target, block)
            )
            if is_taken and step.statement:
                gone.add(step.id)
        else:
            continue
        if is_taken:
            cut.taken[place] = step
    return cut


def _rests_on(change: PlannedChange, ids: set[str]) -> bool:
    inputs = change.statement.inputs if change.statement else ()
    topics = change.topics.claims if change.topics else ()
    return not ids.isdisjoint([change.id, change.restores, *change.ends, *inputs, *topics])


def _tells_of(change: PlannedChange, paths: set[str], loads: set[str]) -> bool:
    """Whether it cites a source with one of these paths, or is a note on one, or on its load."""
    if not (change.topics and change.statement):
        return change.by.source.name in paths
    note = change.statement.content
    fields = note.get("fields", {})
    if note["predicate"] in ("started", "ended"):
        return note["subject"] in loads and ("title" in fields or "error" in fields)
    named = [note["subject"], fields.get("path"), *(each.name for each in change.topics.sources)]
    return not paths.isdisjoint(named)


def _says(change: PlannedChange, target: Target, block: bool) -> bool:
    """Whether it names the entity, or says the same as a claim that is to be blocked."""
    if change.topics or not change.statement:
        return False
    said = change.statement.content
    if target.entity is not None:
        return target.entity in (said["subject"], said["object"] if "entity" in said else None)
    triple = [said["subject"], said["predicate"], said.get("object")]
    return block and target.what == "claim" and slots.block("claim", triple) in target.blocks
