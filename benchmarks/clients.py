"""A load and some reads through a team's server on loopback, beside the same on Neo4j itself.

The client has a named token, so each of its requests also pays for the check of that.
"""

from functools import partial
from uuid import uuid4

import inputs
import quoth
from quoth.graphs import open_graph
from quoth.tokens import create_token, revoke_token
from rig import in_turn, quiet, timed
from serving import serving


def remote(rig):
    repo = rig.repo("small", f"remote-{uuid4().hex[:8]}")
    rows = rig.size(15_000, 100)
    tables = [inputs.table(rig, rows, n).rename(rig.folder / f"version{n}.csv") for n in (0, 1)]
    yield "rows", rows
    yield from measure(repo, rig.address("small"), tables, rig.size(300, 20)).items()


def measure(repo, address, tables, rounds):
    token = create_token(repo, repo.graph, role="write", graphs=[f"{repo.graph}*"])
    try:
        with (
            serving(repo.graph, address) as url,
            quoth.connect(url, token=token.token, graph=repo.graph) as client,
        ):
            handles = {"local": repo, "remote": client}
            return loads(handles, *tables) | reads(handles, rounds)
    finally:
        revoke_token(repo, token.name)


def loads(handles, first, second):
    """The best seconds of two: for a new table, and for its next version."""
    seconds = {(way, table): [] for way in handles for table in (first, second)}
    for turn in range(2):
        for way, handle in handles.items():
            graph = open_graph(handle, f"{handle.graph}-{way}{turn}")
            for table in (first, second):
                quiet(3)
                seconds[way, table].append(
                    timed(partial(graph.load, table, key="service", source="services"))
                )
    found = {}
    for name, table in (("load", first), ("reload", second)):
        best = {way: min(seconds[way, table]) for way in handles}
        found[f"{name}_seconds"] = {way: round(each, 2) for way, each in best.items()}
        found[f"{name}_percent_of_local_speed"] = round(100 * best["local"] / best["remote"])
    return found


def reads(handles, rounds):
    """The median milliseconds of each read, on a snapshot that is pinned already."""
    graphs = {way: open_graph(it, f"{it.graph}-local0") for way, it in handles.items()}
    claim, found = next(graphs["local"].now().claims(limit=1)), {}
    for name, read in {
        "get": lambda now: now.get(claim.id),
        "beliefs": lambda now: list(now.beliefs(subject=claim.subject)),
    }.items():
        actions = {way: partial(read, graph.now()) for way, graph in graphs.items()}
        found[f"{name}_ms"] = taken = in_turn(actions, rounds // 3, rounds)
        found[f"{name}_ms_over_local"] = round(taken["remote"] - taken["local"], 2)
    return found
