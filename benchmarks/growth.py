"""A graph of a million claims, a long chain and a hub, against small ones."""

import os

import inputs
import search_speed
from loads import growing, loaded, warm
from quoth import Row, Statement
from quoth.query import entity
from quoth.search import cache_words
from rig import in_turn
from singles import BY, defined, reads, said, small_graph


def million(rig):
    """Seconds and peak megabytes of the load, audit and export, and milliseconds of searches."""
    growing(rig)
    sizes = {"tenth": rig.size(100_000), "growing": rig.size(1_000_000, 2_000)}
    tenth = loaded(rig, inputs.claims(rig, sizes["tenth"]), "tenth", created=sizes["tenth"])
    for (graph, size), load in zip(sizes.items(), (tenth, rig.made["growing"]), strict=True):
        yield f"{graph}_claims", size
        yield f"{graph}_load", load
        yield f"{graph}_audit", rig.command("large", "audit", "--graph", graph)[:2]
        if graph == "growing":
            cache_words(rig.repo("large", graph))
            snapshot = rig.repo("large", graph).now()
            for name, text in (("rare", f"s{size // 20}"), ("common", inputs.KINDS[0])):
                pair = search_speed.compare(rig.driver("large"), snapshot, text, rig.size(25, 2))
                yield f"search_{name}", [seconds * 1e3 for seconds in pair]
        export = ("export", os.devnull, "--graph", graph)
        yield f"{graph}_export", rig.command("large", *export)[:2]


def flat(rig):
    """Milliseconds of single reads and writes."""
    growing(rig)
    size = rig.size(1_000_000, 2_000)
    yield "claims", size

    small, _, ids = small_graph(rig)
    large, chain, hub = (defined(rig, "large", name) for name in ("growing", "chain", "hub"))
    sample = rig.driver("large").execute_query(
        "MATCH (claim:Claim {graph: 'growing'}) WHERE claim.id > '' AND rand() < $share "
        "AND claim.kind = 'fact' RETURN collect(claim.id)",
        share=min(1, 2_000 / size),
    )
    end = _chain(chain, rig.size(100_000))
    spokes = (said("hub", f"spoke {number}") for number in range(rig.size(200_000)))
    hub.record_many(spokes, BY)
    on_hub = [claim.id for claim in hub.now().claims(limit=1_000)]
    actions = {
        "read_small": reads(small.now(), ids[1::2]),
        "read_large": reads(large.now(), sample.records[0][0]),
        "read_chain": reads(chain.now(), [end.id]),
        "read_hub": reads(hub.now(), on_hub),
    }
    yield from in_turn(actions, rig.size(1_500), rig.size(500)).items()
    page = {"entity_hub": lambda: entity(hub.now(), "hub", limit=10)}
    yield from in_turn(page, 3, 5).items()
    actions = {
        "write_small": lambda: small.record(said(), BY),
        "write_large": lambda: large.record(said(), BY),
        "write_chain": lambda: chain.record(said("chain"), BY),
        "write_hub": lambda: hub.record(said("hub", said().subject), BY),
    }
    yield from in_turn(actions, rig.size(500), rig.size(200)).items()


def _chain(repo, length):
    """The last of many versions of one claim."""

    def versions():
        for number in range(length):
            statement = Statement(**{**dict(said("chain")), "name": f"v{number}"})
            yield Row(statement, supersedes=(f"v{number - 1}",) if number else ())

    assert repo.record_many(versions(), BY).superseded == length - 1
    return repo.now().get(f"v{length - 1}")


def disk(rig):
    """The size of the store and of its indexes, without the transaction log, over all claims."""
    warm(rig)
    driver, store = rig.driver("large"), rig.home("large") / "data" / "databases" / "neo4j"
    claims = driver.execute_query("MATCH (claim:Claim) RETURN count(claim)").records[0][0]
    # A clean stop writes every page out.
    rig.stop("large")
    sizes = {path: path.stat().st_size for path in store.rglob("*") if path.is_file()}
    indexes = sum(size for path, size in sizes.items() if store / "schema" in path.parents)
    yield "claims", claims
    yield "data", (sum(sizes.values()) - indexes) // claims
    yield "indexes", indexes // claims
