"""Building a view of a million claims, and moving it, against a view of ten thousand."""

import random
from statistics import median
from uuid import uuid4

import inputs
from loads import growing, loaded
from quoth import Provenance, Statement, views
from quoth.ledger import drop_views, writer_of
from rig import quiet, timed

CHANGES = 100
QUESTION = "MATCH (a {name: $name})-[:calls]->(b) RETURN b.name"


def viewing(rig):
    """The first build's seconds and peak megabytes, and milliseconds to answer after changes."""
    growing(rig)
    sizes = {"growing": rig.size(1_000_000, 2_000), "ten-thousand": rig.size(10_000, 2_000)}
    repos = {graph: rig.repo("large", graph) for graph in sizes}
    small = sizes["ten-thousand"]
    loaded(rig, inputs.claims(rig, small), "ten-thousand", created=small)
    drop_views(writer_of(repos["growing"]).database, "growing", timeout=None)
    quiet()
    yield "build", rig.command("large", "query", "RETURN 1", "--graph", "growing")[:2]
    count = "MATCH ()-[r]->() RETURN sum(size(r.quoth_claims))"
    yield "claims", views.query(repos["growing"].now(), count, timeout=120).rows[0][0]
    quiet()
    yield from moves(repos, sizes, rig.size(20, 2))
    yield from after_a_load(rig)


def after_a_load(rig):
    """Seconds of a load into a graph that has a view, and of the first question after it."""
    size, repo = rig.size(100_000, 2_000), rig.repo("large", f"viewed-{uuid4().hex[:8]}")
    loaded(rig, inputs.claims(rig, size), repo.graph, created=size)
    views.query(repo.now(), "RETURN 1")
    yield "load_with_view", loaded(rig, inputs.claims(rig, size, size), repo.graph, created=size)[0]
    yield "question_after_load", round(timed(views.query, repo.now(), "RETURN 1"), 4)


def moves(repos, sizes, rounds):
    """Milliseconds to an answer that needs a move by 100 commits, forward and then back."""
    chance, times = random.Random(1), {}
    for turn in range(2 * rounds):
        for graph, repo in repos.items():
            before = repo.now()
            name = inputs.entity(chance.randrange(sizes[graph] // 10))
            views.query(before, QUESTION, {"name": name})
            _change(repo, sizes[graph] // 10, chance)
            for way, snapshot in (("forward", repo.now()), ("back", before)):
                seconds = timed(views.query, snapshot, QUESTION, {"name": name})
                # The first half of the rounds only warms the server up.
                if turn >= rounds:
                    times.setdefault(f"{way}_{graph}", []).append(seconds)
    for figure, taken in times.items():
        yield figure, round(median(taken) * 1e3, 1)


def _change(repo, entities, chance):
    """Give random entities another object for one of their predicates, a commit each."""
    for _ in range(CHANGES):
        subject, object = (inputs.entity(chance.randrange(entities)) for _ in range(2))
        old = chance.choice(list(repo.now().claims(subject=subject)))
        by = Provenance(
            source=old.provenance.source,
            run="changes",
            schema_version=old.provenance.schema_version,
        )
        new = Statement(subject=subject, predicate=old.predicate, object=object, fields=old.fields)
        repo.supersede(old.id, new, by)
