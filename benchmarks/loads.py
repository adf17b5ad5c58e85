"""Bulk writes. A section yields its figures by name; times are seconds."""

import json
from concurrent.futures import ThreadPoolExecutor

import bare
import inputs
from rig import quiet, timed

_INDEX = {
    "with": "CREATE INDEX trial IF NOT EXISTS FOR (c:Claim) ON (c.graph, c.predicate, c.quoth_seq)",
    "without": "DROP INDEX trial IF EXISTS",
}


def loaded(rig, path, graph, *flags, **expected):
    """The seconds and peak megabytes of `quoth load`, which must report the expected counts."""
    seconds, peak, output = rig.command("large", "load", path, "--graph", graph, "--json", *flags)
    report = json.loads(output)
    assert {name: report[name] for name in expected} == expected, report
    return seconds, peak


def warm(rig):
    if "warm" not in rig.made:
        size = rig.size(40_000)
        loaded(rig, inputs.claims(rig, size), "warm", created=size)
        rig.made["warm"] = loaded(rig, inputs.claims(rig, size), "warm", unchanged=size)


def growing(rig):
    """The graph of a million claims that several sections share. The first to ask loads it."""
    warm(rig)
    size, repo = rig.size(1_000_000, 2_000), rig.repo("large", "growing")
    if not repo.now().commit:
        rig.made["growing"] = loaded(rig, inputs.claims(rig, size), repo.graph, created=size)
    return repo


def load(rig):
    """Two rounds, in opposite orders. Graphiti writes half of the file in each."""
    size, graphiti = rig.size(200_000), rig.peers[:1]
    path, first = inputs.claims(rig, size), inputs.claims(rig, rig.size(40_000))
    rig.start("large", "bare", *graphiti)
    rig.command("bare", "db", "guard", "off")
    warm(rig)
    bare.load(rig.driver("bare"), first, "warm")
    for peer in graphiti:
        rig.peer(peer)("load", first, "warm", 0, rig.size(15_000))
    yield "claims", size
    times = {"quoth": [], "again": [], "bare": [], "graphiti": []}
    for round, order in enumerate((["quoth", "bare", *graphiti], [*graphiti, "bare", "quoth"])):
        graph = f"load{round}"
        for system in order:
            quiet()
            if system == "quoth":
                times["quoth"].append(loaded(rig, path, graph, created=size)[0])
                quiet()
                times["again"].append(loaded(rig, path, graph, unchanged=size)[0])
                yield "again", times["again"]
            elif system == "bare":
                times["bare"].append(timed(bare.load, rig.driver("bare"), path, graph))
            else:
                half = round * size // 2, (round + 1) * size // 2
                times[system].append(rig.peer(system)("load", path, "load", *half))
            yield system, times[system]
    rig.discard(*graphiti)


def index(rig):
    """Bare Cypher's seconds with quoth's indexes, and with one more on the predicate."""
    size, driver = rig.size(50_000), rig.driver("bare")
    rig.command("bare", "db", "guard", "off")
    path, times = inputs.claims(rig, size), {"without": [], "with": []}
    for round, way in enumerate(("without", "without", "with", "with", "without")):
        driver.execute_query(_INDEX[way])
        driver.execute_query("CALL db.awaitIndexes()")
        quiet()
        times[way].append(timed(bare.load, driver, path, f"index{round}"))
    yield "claims", size
    # The first round only warms the server up.
    yield "without", times["without"][1:]
    yield "with", times["with"]
    rig.discard("bare")


def table(rig):
    warm(rig)
    rows, key = rig.size(100_000, 100), ("--key", "service")
    yield "rows", rows
    changed, first, next = len(range(0, rows, 100)), [], []
    for graph in ("table0", "table1"):
        quiet()
        first.append(loaded(rig, inputs.table(rig, rows, 0), graph, *key, created=4 * rows)[0])
        quiet()
        next.append(loaded(rig, inputs.table(rig, rows, 1), graph, *key, superseded=changed)[0])
    yield "first", first
    yield "next", next


def types(rig):
    """A first load with its columns' types inferred, and with the same columns kept as text."""
    warm(rig)
    rows = rig.size(50_000, 100)
    path, as_text = inputs.typed_table(rig, rows), ("cost", "launched", "live")
    flags = {"typed": [], "text": [word for column in as_text for word in ("--text", column)]}
    found = {"typed": [], "text": []}
    yield "rows", rows
    for round, way in enumerate(("typed", "text", "text", "typed")):
        quiet()
        how = ("--key", "service", *flags[way])
        found[way].append(loaded(rig, path, f"types{round}", *how, created=5 * rows))
    for way, runs in found.items():
        yield way, [seconds for seconds, _ in runs]
        yield f"{way}_megabytes", max(peak for _, peak in runs)


def graphs(rig):
    """Claims a second in all, with one `quoth load` for each of several graphs at once."""
    warm(rig)
    for count in (1, 2, 4):
        size = rig.size(100_000) // count
        path, names = inputs.claims(rig, size), [f"several{count}.{n}" for n in range(count)]
        with ThreadPoolExecutor(count) as pool:
            running = [pool.submit(loaded, rig, path, name, created=size) for name in names]
        yield str(count), round(count * size / max(each.result()[0] for each in running))
