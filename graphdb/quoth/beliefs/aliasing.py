"""Aliases: saying that one name means another, and taking that back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from quoth.beliefs.deciding import Withdraw, attribution, checked, decisions, receipt
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.names import Names
from quoth.beliefs.records import ALIAS, DISTINCT
from quoth.beliefs.values import Alias, Distinction
from quoth.format import slots
from quoth.format.encoding import canonical as encoded
from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import (
    Attribution,
    ChangeSet,
    Needs,
    Note,
    Operation,
    Repository,
    Snapshot,
    reader_of,
    writer_of,
)
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import Busy, Conflict, InvalidInput, NotFound
from quoth.model.limits import not_negative
from quoth.places import stored_name

_TRIES = 20

Change = tuple[str, str | None, str | None]
"""A name, its canonical name or None to withdraw its alias, and the source that it is for."""


@forwarded
def canonical(snapshot: Snapshot, name: str, source: str | None = None) -> str:
    """The name that a spelling stands for: in general, or in the claims of one source."""
    expect(name, str, "an entity's name")
    reader = reader_of(snapshot)
    source = source and stored_name(reader, source)
    return Gatherer(reader).meanings([name]).canonical(name, source)


@forwarded
def spellings(snapshot: Snapshot, name: str) -> list[str]:
    """Every name that means the same entity as this one, if only in one source. Sorted."""
    expect(name, str, "an entity's name")
    names = Gatherer(reader_of(snapshot)).families([name])
    return names.spellings(names.canonical(name))


@forwarded
def aliases(
    snapshot: Snapshot,
    name: str | None = None,
    *,
    after: str | None = None,
    limit: int | None = None,
) -> list[Alias]:
    """The aliases that stand, oldest first: all of them, or those of one entity's spellings.

    To page, give the last id seen as `after`.
    """
    if name is None:
        found = snapshot.claims(kind="system", predicate=ALIAS, after=after, limit=limit)
        return list(map(_alias, found))
    expect(name, str, "an entity's name")
    not_negative(limit=limit)
    reader = reader_of(snapshot)
    places = reader.places("beliefs/aliases", names=spellings(snapshot, name), backward=False)
    found = reader.within(reader.beyond(after, places), statuses=["active"], limit=limit)
    return list(map(_alias, found))


@forwarded
def add_alias(
    repo: Repository,
    name: str,
    canonical: str,
    *,
    source: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
    replace: bool = True,
) -> Alias:
    """Say that `name` means `canonical`, in place of what it was said to mean before.

    With `source`, only in that source's claims. No claim is changed. A cycle raises `Conflict`.
    Unless `replace`, so does an alias that gives the name another meaning.
    """
    return _add(repo, [(name, canonical)], source, agent, reason, replace=replace)[0]


@forwarded
def add_aliases(
    repo: Repository,
    pairs: Iterable[tuple[str, str]],
    *,
    source: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
) -> list[Alias]:
    """Add an alias for each pair of a name and its canonical name, in one commit: all or none."""
    return _add(repo, pairs, source, agent, reason, replace=True)


def _add(
    repo: Repository,
    pairs: Iterable[tuple[str, str]],
    source: str | None,
    agent: str | None,
    reason: str | None,
    *,
    replace: bool,
) -> list[Alias]:
    source = None if source is None else _known_source(repo, source)
    wanted: dict[str, str] = {}
    for name, target in pairs:
        checked(name, "The name")
        checked(target, f"The canonical name of {shown(name)}")
        if name == target:
            raise InvalidInput(f"{shown(name)} cannot be an alias of itself.")
        if wanted.setdefault(name, target) != target:
            raise InvalidInput(
                f"{shown(name)} is given two canonical names, {shown(wanted[name])} and "
                f"{shown(target)}. Keep one. Nothing was written."
            )
        limits.check("One commit of aliases", len(wanted), limits.TRANSACTION, "or more names")
    changes = [(name, target, source) for name, target in wanted.items()]
    by = receipt(repo, "alias", agent, reason)
    return read_aliases(repo, change_aliases(repo, changes, by, replace=replace))


def read_aliases(repo: Repository, ids: Iterable[str | None]) -> list[Alias]:
    return [_alias(claim) for claim in reader_of(repo.now()).fetch(filter(None, ids))]


@forwarded
def remove_alias(
    repo: Repository,
    name: str,
    *,
    source: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
) -> Alias:
    """Withdraw the alias of a name, and return it. The past stays as it was."""
    change = (checked(name, "The name"), None, source and _stored(repo, source))
    (id,) = change_aliases(repo, [change], receipt(repo, "alias", agent, reason))
    if id is None:
        raise _no_alias(repo.now(), name, source)
    return _alias(repo.now().get(id))


def change_aliases(
    repo: Repository, changes: Sequence[Change], by: Attribution, *, replace: bool = True
) -> list[str | None]:
    """Commit changes that leave no cycle. Gives the id of each alias added or withdrawn."""
    writer = writer_of(repo)
    operations = [_operation(change, by, replace) for change in changes]
    general = {name: target for name, target, source in changes if source is None}
    named = [name for change in changes if change[1] for name in change[:2] if name]
    for _ in range(_TRIES):
        names = Gatherer(writer.now()).meanings(filter(None, general.values()))
        guard = _StillSo(_passed_through(general, names), named)
        try:
            results: list[str | None] = writer.write([guard, *operations]).results
        except _Moved:
            continue
        return results[1:]
    raise Busy("Others keep changing the aliases of these names. Nothing was written; try again.")


@forwarded
def distinguish(
    repo: Repository,
    name: str,
    other: str,
    *,
    agent: str | None = None,
    reason: str | None = None,
) -> Distinction:
    """Remember that two names mean different things, so that they are not suggested again.

    It changes no belief, and does not stop anyone from adding the alias after all.
    """
    first, second = sorted([checked(name, "The name"), checked(other, "The other name")])
    names = Gatherer(reader_of(repo.now())).meanings([first, second])
    if names.canonical(first) == names.canonical(second):
        raise Conflict(
            f"{shown(name)} and {shown(other)} both mean {shown(names.canonical(first))}. "
            "To part them, remove the alias that joins them."
        )
    note = Note(receipt(repo, "alias", agent, reason), first, DISTINCT, second, mode="default")
    written = writer_of(repo).write([_StillSo({}, [first, second]), note])
    return _distinction(repo.now().get(written.results[1]))


@forwarded
def distinctions(snapshot: Snapshot) -> list[Distinction]:
    """The pairs of names that were said to be different, oldest first."""
    return [_distinction(claim) for claim in decisions(snapshot, DISTINCT)]


def _alias(claim: Claim) -> Alias:
    return Alias(**attribution(claim), name=claim.subject, **claim.fields)


def _distinction(claim: Claim) -> Distinction:
    return Distinction(**attribution(claim), names=(claim.subject, claim.object))


def _operation(change: Change, by: Attribution, replace: bool) -> Operation:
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
class _StillSo:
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


def _stored(repo: Repository, source: str) -> str:
    return stored_name(reader_of(repo.now()), checked(source, "The source's name"))


def _known_source(repo: Repository, source: str) -> str:
    name = _stored(repo, source)
    if not reader_of(repo.now()).rows("review/source_exists", source=name, digest=None):
        raise NotFound(
            f"There is no source {shown(source)} in graph {repo.graph}, so an alias for it would "
            "do nothing. Check its name, or load it first."
        )
    return name


def _no_alias(snapshot: Snapshot, name: str, source: str | None) -> NotFound:
    where = f" in the source {shown(source)}" if source else ""
    related = aliases(snapshot, name)
    if own := [alias for alias in related if alias.name == name]:
        hint = f"--source {shown(own[0].source)}" if own[0].source else "no --source"
        advice = f"It has one that is removed with {hint}."
    elif related:
        advice = f"It is the canonical name of {shown(related[0].name)}: give that name instead."
    else:
        advice = "`quoth alias list` shows those that there are."
    return NotFound(f"{shown(name)} has no alias{where} in graph {snapshot.graph}. {advice}")
