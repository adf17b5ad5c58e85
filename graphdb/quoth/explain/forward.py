"""Walks forward from a claim, source, run or schema version to all that rests on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from quoth.explain.links import Links, depths, edges_among, fetch_nodes, read_links, within
from quoth.explain.results import Hidden, Impact
from quoth.format.encoding import shown as quoted
from quoth.format.record import ranges
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput, NotFound
from quoth.places import stored_name
from quoth.usage import uses_of

_SELECTIONS = {
    "source": "explain/impact_source",
    "run": "explain/impact_run",
    "schema_version": "explain/impact_schema",
}


@forwarded
def impact(
    snapshot: Snapshot,
    *,
    claim: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    run: str | None = None,
    schema_version: str | None = None,
    depth: int | None = None,
    limit: int | None = None,
) -> Impact:
    """All that rests on one claim, source, run or schema version: the walk of `why`, forward.

    A source means every version of that name, unless `digest` picks one. A run includes the runs
    under it. Ended claims are included, since active ones may rest on them. `depth` (in steps) and
    `limit` (in claims) cut only the view.
    """
    origins = {"claim": claim, "source": source, "run": run, "schema_version": schema_version}
    given = [name for name, value in origins.items() if value is not None]
    if len(given) != 1:
        raise InvalidInput("Name exactly one origin: a claim, a source, a run or a schema version.")
    if digest is not None and source is None:
        raise InvalidInput("A digest picks a version of a source. Name the source too.")
    reader = reader_of(snapshot)
    origins["source"] = source and stored_name(reader, source)
    named: set[str] = set()
    if claim is not None:
        root = reader.get(claim).id
        links = read_links(reader, "explain/impact", id=root)
        starts = [root] if root in links else []
    else:
        links, starts, named = _from_origin(reader, given[0], {**origins, "digest": digest})

    dependents = defaultdict(list)
    for link in links.values():
        for input in link.rests_on:
            dependents[input].append(link.id)
    reached = depths(starts, dependents.__getitem__)
    ordered = dict(sorted(reached.items(), key=lambda item: (item[1], links[item[0]].place)))
    shown = within(ordered, depth, limit)
    nodes = fetch_nodes(reader, links, shown)
    uses = uses_of(snapshot, [*ordered, *(named if source is not None else ())])
    return Impact(
        graph=reader.graph,
        commit=reader.commit,
        nodes=nodes,
        edges=edges_among(nodes, links),
        total=Counter(links[id].kind for id in ordered),
        active=Counter(links[id].kind for id in ordered if links[id].active),
        uses=tuple(uses[:limit]),
        total_uses=len(uses),
        hidden=Hidden(
            claims=len(links) - len(shown),
            behind=tuple(id for id in shown if any(to not in shown for to in dependents[id])),
        ),
    )


def _from_origin(
    reader: Reader, what: str, parameters: dict[str, str | None]
) -> tuple[Links, list[str], set[str]]:
    named = {row["origin"] for row in reader.rows("explain/origins", **parameters)}
    if not named:
        version = f" with digest {quoted(parameters['digest'])}" if parameters["digest"] else ""
        raise NotFound(
            f"Graph {reader.graph} has no {what.replace('_', ' ')} {quoted(parameters[what])}"
            f"{version} as of commit {reader.commit}. `quoth log` shows what wrote to it."
        )
    links = read_links(reader, _SELECTIONS[what], **parameters)
    return links, [link.id for link in links.values() if getattr(link, what) in named], named


def citing(
    snapshot: Snapshot, source: str, version: str | None = None, *, limit: int | None = None
) -> tuple[Iterator[Claim], int]:
    """The first of the active claims that cite a source, oldest first, and how many there are.

    With the id of a `version`, they are the claims of any status that cite that one.
    """
    reader = reader_of(snapshot)
    name = stored_name(reader, source)
    return _counted(reader, reader.places("explain/citing", source=name, version=version), limit)


def taken_from(
    snapshot: Snapshot, source: str, *, limit: int | None = None
) -> tuple[Iterator[Claim], int]:
    """As `citing`, but the active claims that come from a source without citing it.

    They cite a passage, which is a source named `NAME#anything`, or derive directly from an atom of
    the source or of a passage. Unlike `impact`, it follows no further steps.
    """
    reader = reader_of(snapshot)
    name = stored_name(reader, source)
    return _counted(reader, reader.places("explain/taken_from", source=name), limit)


def _counted(
    reader: Reader, stretches: Sequence[Sequence[int]], limit: int | None
) -> tuple[Iterator[Claim], int]:
    places = (place for first, last in stretches for place in range(first, last + 1))
    total = sum(last - first + 1 for first, last in stretches)
    return reader.within(ranges(list(islice(places, limit)))), total
