"""Aliases: saying that one name means another, and taking that back."""

from collections.abc import Iterable

from quoth.beliefs.alias_commits import AliasGuard, change_aliases
from quoth.beliefs.deciding import attribution, checked, decisions, receipt
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.records import ALIAS, DISTINCT
from quoth.beliefs.values import Alias, Distinction
from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import (
    Note,
    Repository,
    Snapshot,
    reader_of,
    writer_of,
)
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, InvalidInput, NotFound
from quoth.model.limits import not_negative
from quoth.places import stored_name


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
    written = writer_of(repo).write([AliasGuard({}, [first, second]), note])
    return _distinction(repo.now().get(written.results[1]))


@forwarded
def distinctions(snapshot: Snapshot) -> list[Distinction]:
    """The pairs of names that were said to be different, oldest first."""
    return [_distinction(claim) for claim in decisions(snapshot, DISTINCT)]


def _alias(claim: Claim) -> Alias:
    return Alias(**attribution(claim), name=claim.subject, **claim.fields)


def _distinction(claim: Claim) -> Distinction:
    return Distinction(**attribution(claim), names=(claim.subject, claim.object))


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
