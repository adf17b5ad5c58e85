"""Commits changes to aliases, so that not even racing writers can make a cycle of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from quoth.beliefs.deciding import Withdraw
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.names import Names
from quoth.beliefs.records import ALIAS
from quoth.format import slots
from quoth.format.encoding import canonical as encoded
from quoth.format.encoding import shown
from quoth.ledger import (
    Attribution,
    ChangeSet,
    Needs,
    Note,
    Operation,
    Repository,
    writer_of,
)
from quoth.model.errors import Busy, Conflict

_TRIES = 20

AliasChange = tuple[str, str | None, str | None]
"""A name, its canonical name or None to withdraw its alias, and the source that it is for."""


def change_aliases(
    repo: Repository, changes: Sequence[AliasChange], by: Attribution, *, replace: bool = True
) -> list[str | None]:
    """Commit changes that leave no cycle. Gives the id of each alias added or withdrawn."""
    writer = writer_of(repo)
    operations = [_operation(change, by, replace) for change in changes]
    general = {name: target for name, target, source in changes if source is None}
    named = [name for change in changes if change[1] for name in change[:2] if name]
    for _ in range(_TRIES):
        names = Gatherer(writer.now()).meanings(filter(None, general.values()))
        guard = AliasGuard(_passed_through(general, names), named)
        try:
            results: list[str | None] = writer.write([guard, *operations]).results
        except _Moved:
            continue
        return results[1:]
    raise Busy("Others keep changing the aliases of these names. Nothing was written; try again.")


def _operation(change: AliasChange, by: Attribution, replace: bool) -> Operation:
    name, target, source = change
    key = None if source is None else encoded([ALIAS, name, source])
    note = Note(by, name, ALIAS, None, {"canonical": target, "source": source}, key=key)
    if not target:
        return Withdraw(note)
    return note if replace else _UnlessTaken(note, name)


@dataclass(frozen=True)
class _UnlessTaken:
    """Add an alias, unless another stands in its slot."""

    note: Note
    name: str

    def need(self, needs: Needs) -> None:
        self.note.need(needs)

    def plan(self, changes: ChangeSet) -> object:
        encoded = self.note.encoded
        for claim in changes.state.slots.get(encoded.slot, ()):
            if claim.status == "active" and claim.fingerprint != encoded.fingerprint:
                raise Conflict(
                    f"Someone has given {shown(self.name)} another meaning. To replace that, "
                    "separate the names first. Nothing was written."
                )
        return self.note.plan(changes)


def _passed_through(changes: dict[str, str | None], names: Names) -> dict[str, str | None]:
    """Refuse a cycle. Gives each other name that the changes lead through, with its alias's id."""
    relied: dict[str, str | None] = {}
    safe: set[str] = set()
    for start in changes:
        way: dict[str, None] = {}
        name: str | None = start
        while name is not None and name not in safe:
            if name in way:
                cycle = chain(list(way)[list(way).index(name) :][:10], [name])
                raise Conflict(
                    f"That would make a cycle of aliases: {' means '.join(map(shown, cycle))}. "
                    "Remove one of the others first. Nothing was written."
                )
            way[name] = None
            if name in changes:
                name = changes[name]
            else:
                link = names.link(name, None, names.commit)
                relied[name], name = (link.id, link.canonical) if link else (None, None)
        safe.update(way)
    return relied


class _Moved(Conflict):
    """An alias changed between the check for a cycle and the commit."""


@dataclass(frozen=True)
class AliasGuard:
    """Checks under the lock that some aliases are as they were read, and no name is blocked."""

    aliases: dict[str, str | None]
    named: list[str]

    def need(self, needs: Needs) -> None:
        needs.slots.update(dict.fromkeys(map(_slot, self.aliases)))

    def plan(self, changes: ChangeSet) -> None:
        for name in self.named:
            changes.state.catalog.refuse_blocked("entity", name)
        for name, id in self.aliases.items():
            held = changes.state.slots.get(_slot(name), ())
            if next((claim.id for claim in held if claim.status == "active"), None) != id:
                raise _Moved


def _slot(name: str) -> str:
    return slots.slot("latest", "system", {"subject": name, "predicate": ALIAS}, "", None)
