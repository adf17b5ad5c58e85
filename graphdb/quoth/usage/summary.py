"""How a whole graph's knowledge has been used."""

from collections.abc import Container, Iterator
from itertools import islice

from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader, Snapshot, reader_of
from quoth.model.limits import not_negative
from quoth.usage import entries, learning, signals
from quoth.usage.values import Entry, Funnel, Summary, Tally, Totals


@forwarded
def summary(snapshot: Snapshot, *, limit: int | None = 10) -> Summary:
    """Totals, the funnel, and lists of up to `limit` entries.

    It reads every use, so its cost grows with them. Entries that have ended are still listed.
    """
    not_negative(limit=limit)
    reader = reader_of(snapshot)
    uses = signals.read(reader)
    (retrievals,) = reader.rows("usage/retrieved")
    versions = entries.versions(reader, [*retrievals["entries"], *(use.entry for use in uses)])
    tallies = learning.tallies(reader, signals.by_entry(uses, versions))
    retrieved = {versions[id][-1] for id in retrievals["entries"]}
    both = [tally for id, tally in tallies.items() if id in retrieved]

    ranked = sorted(tallies.values(), key=lambda tally: -tally.standing.uses)
    load_bearing = [tally for tally in ranked if tally.standing.load_bearing]
    validated = [tally for tally in ranked if tally.standing.verdict == "validated"]
    misleading = [tally for tally in ranked if tally.standing.verdict == "misleading"]
    outcomes = [use.outcome for use in uses]
    own = learning.own_standings(reader, [tally.entry.id for tally in ranked[:limit]])
    return Summary(
        commit=reader.commit,
        totals=Totals(
            retrievals=retrievals["total"],
            uses=len(uses),
            works=len({use.work for use in uses}),
            successes=outcomes.count("success"),
            partials=outcomes.count("partial"),
            failures=outcomes.count("failure"),
            entries_used=len(ranked),
            load_bearing=len(load_bearing),
            validated=len(validated),
            misleading=len(misleading),
        ),
        funnel=Funnel(
            retrieved=len(retrieved),
            used=len(both),
            helped=sum(tally.standing.successes > 0 for tally in both),
        ),
        most_used=tuple(
            tally.model_copy(update={"own_standing": own.get(tally.entry.id)})
            for tally in ranked[:limit]
        ),
        load_bearing=tuple(load_bearing[:limit]),
        validated=tuple(validated[:limit]),
        misleading=tuple(misleading[:limit]),
        never_consulted=tuple(islice(_others(snapshot, versions), limit)),
    )


def still_misleading(snapshot: Snapshot) -> list[Tally]:
    """The active entries that search marks as misleading, most used first.

    As in search, a standing counts only the versions that say what the entry says now.
    """
    reader = reader_of(snapshot)
    uses = signals.read(reader)
    groups = signals.by_entry(uses, entries.versions(reader, (use.entry for use in uses)))
    used_enough = (id for id, group in groups.items() if len(group) >= learning.ENOUGH_OUTCOMES)
    found = entries.describe(reader, used_enough)
    tallies = [
        Tally(entry=found[id], standing=own)
        for id, own in learning.own_standings(reader, found).items()
        if found[id].status == "active" and own.verdict == "misleading"
    ]
    return sorted(tallies, key=lambda tally: -tally.standing.uses)


@forwarded
def never_consulted(snapshot: Snapshot, *, after: str | None = None) -> Iterator[Entry]:
    """Stream the sources with text, then the active facts, that were never retrieved or used.

    An entry counts as consulted if any of its versions was. To page, give the last id as `after`.
    """
    reader = reader_of(snapshot)
    (retrievals,) = reader.rows("usage/retrieved")
    consulted = [*retrievals["entries"], *(use.entry for use in signals.read(reader))]
    return _others(snapshot, entries.versions(reader, consulted), after)


def _others(
    snapshot: Snapshot, consulted: Container[str], after: str | None = None
) -> Iterator[Entry]:
    reader = reader_of(snapshot)
    documents = _documents(reader)
    if after is not None:
        # This passes over the sources up to `after`, or over all of them if that is a claim.
        after = None if after in documents else after
    for ids in (documents, (claim.id for claim in snapshot.claims(after=after))):
        remaining = (id for id in ids if id not in consulted)
        while page := list(islice(remaining, PAGE // 2)):
            yield from entries.describe(reader, page).values()


def _documents(reader: Reader) -> Iterator[str]:
    after = ""
    while rows := reader.rows("usage/documents", page={"after": after, "limit": 10 * PAGE}):
        yield from (row["id"] for row in rows)
        after = rows[-1]["name"]
