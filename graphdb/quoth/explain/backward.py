"""Walks back from a claim to its sources."""

from quoth.explain.links import Links, depths, edges_among, fetch_nodes, read_links, within
from quoth.explain.results import CitedSource, Explanation, Hidden
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of


@forwarded
def why(
    snapshot: Snapshot, id: str, *, depth: int | None = None, limit: int | None = None
) -> Explanation:
    """All that a claim rests on: through rules and inputs to the sources, and from an effect's
    result on to the effect and its intent.

    Inputs are the versions that were used, even if they have ended since. `depth` (in steps) and
    `limit` (in claims) cut only the view: the walk is whole, and `hidden` counts the rest.
    """
    reader = reader_of(snapshot)
    root = reader.get(id).id
    links = read_links(reader, "explain/why", id=root)
    shown = within(depths([root], lambda near: links[near].rests_on), depth, limit)
    nodes = fetch_nodes(reader, links, shown)
    sources = _sources(reader, links, list(dict.fromkeys(links[id].source for id in shown)))
    return Explanation(
        graph=reader.graph,
        commit=reader.commit,
        root=root,
        nodes=nodes,
        edges=edges_among(nodes, links),
        sources=sources,
        runs=tuple(dict.fromkeys(links[id].run for id in shown)),
        hidden=Hidden(
            claims=len(links) - len(shown),
            sources=len({link.source for link in links.values()}) - len(sources),
            behind=tuple(id for id in shown if any(to not in shown for to in links[id].rests_on)),
        ),
    )


def _sources(reader: Reader, links: Links, ids: list[str]) -> tuple[CitedSource, ...]:
    evidence = {link.source for link in links.values() if not link.inputs}
    rows = {row["id"]: row for row in reader.rows("explain/sources", ids=ids, text=False)}
    return tuple(
        CitedSource(
            id=id,
            name=rows[id]["name"] or "",
            digest=rows[id]["digest"],
            uri=rows[id]["uri"],
            produced_by=rows[id]["produced_by"],
            evidence=id in evidence,
        )
        for id in ids
    )
