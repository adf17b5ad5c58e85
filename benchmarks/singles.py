"""One claim at a time, on small graphs. Times are median milliseconds."""

import json
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path
from statistics import median

import bare
import inputs
from quoth import AlreadySuperseded, Provenance, Schema, Statement
from quoth.audit import audit
from rig import in_turn, measured, quiet, timed

SCHEMA = Schema(version="bench", predicates={"*": {"fields": {"version": {"type": "integer"}}}})
BY = Provenance(source="bench", run="bench", schema_version="bench")
RACERS = 8
_numbers = count()


def defined(rig, server, graph):
    repo = rig.repo(server, graph)
    repo.define(SCHEMA)
    return repo


def said(subject=None, object="a queue"):
    """A statement that has not been made before."""
    number = next(_numbers)
    subject = subject or f"service {number}"
    return Statement(subject=subject, predicate="uses", object=object, fields={"version": number})


def replacements(repo, how_many):
    """The seconds of superseding each of some new claims."""
    with repo.transaction(BY) as transaction:
        old = [transaction.record(said()) for _ in range(how_many)]
    return [timed(repo.supersede, each.id, said(each.claim.subject), BY) for each in old]


def replace(rig):
    """Each system in turn has rounds of equal time. Most of them only warm it up.

    Java is still compiling Neo4j's write path after thousands of commits.
    """
    rig.start("small", *rig.peers)
    repo = defined(rig, "small", "replace")
    systems = {"quoth": lambda: replacements(repo, 20)}
    for name in rig.peers:
        systems[name] = lambda name=name: rig.peer(name)("replace", 20)
    times = {name: [] for name in systems}
    for seconds, counts in [(40, False)] * 3 + [(4, True)] * 8:
        for name, some in systems.items():
            quiet()
            until = time.monotonic() + seconds * rig.scale
            while time.monotonic() < until:
                taken = some()
                times[name] += taken if counts else []
    for name, taken in times.items():
        yield name, median(taken) * 1e3


def race(rig):
    """In how many rounds several replacements of one fact, made at once, leave more than one."""
    rounds, repo = rig.size(20, 2), defined(rig, "small", "race")
    barrier = threading.Barrier(RACERS)

    def racer(old):
        barrier.wait()
        try:
            return repo.supersede(old.id, said(old.subject), BY)
        except AlreadySuperseded:
            return None

    forks = 0
    with ThreadPoolExecutor(RACERS) as pool:
        for _ in range(rounds):
            old = repo.record(said(), BY)
            list(pool.map(racer, [old] * RACERS))
            forks += len(list(repo.now().claims(subject=old.subject))) != 1
    yield "rounds", rounds
    yield "quoth", forks
    for name in rig.peers:
        yield name, rig.peer(name)("race", rounds, RACERS)
    if "graphiti" in rig.peers:
        # The control: with the same stand-in model, replacements made in turn leave one.
        yield "graphiti_in_turn", rig.peer("graphiti")("race", rig.size(5, 1), RACERS, False)
    rig.stop(*rig.peers)


def threads(rig):
    """Claims a second. The audit then checks that the commits form one chain."""
    repo, rates = defined(rig, "small", "threads"), {1: [], 16: []}
    for _ in range(4):
        for workers, taken in rates.items():
            size = rig.size(200 if workers == 1 else 1_000)
            with ThreadPoolExecutor(workers) as pool:
                start = time.perf_counter()
                list(pool.map(lambda _: repo.record(said(), BY), range(size)))
                taken.append(size / (time.perf_counter() - start))
    yield "one", median(rates[1][1:])
    yield "sixteen", median(rates[16][1:])
    yield "findings", len(audit(repo.now()).findings)


def processes(rig, python=sys.executable):
    """Sixteen processes write single claims to one graph. The first round only warms up."""
    repo = defined(rig, "small", f"processes{next(_numbers)}")
    seconds = rig.size(10, 1)
    command = [python, Path(__file__).with_name("racer.py"), repo.graph, str(seconds)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for _ in range(2):
        racers = [
            subprocess.Popen(command, env=rig.environment("small"), **pipes) for _ in range(16)
        ]
        assert all(racer.stdout.readline() == "ready\n" for racer in racers)
        for racer in racers:
            print(file=racer.stdin, flush=True)
        times = [json.loads(racer.communicate()[0]) for racer in racers]
    counts = sorted(map(len, times))
    yield "a_second", sum(counts) / seconds
    yield "fewest", counts[0]
    yield "most", counts[-1]
    yield "longest", max(map(max, times)) * 1e3
    yield "findings", len(audit(repo.now()).findings)


def small_graph(rig):
    """A thousand loaded claims of which half are then superseded, and the commit between."""
    if "small" not in rig.made:
        rig.command("small", "load", inputs.claims(rig, 1_000), "--graph", "small")
        repo = defined(rig, "small", "small")
        then = repo.now()
        claims = list(then.claims())
        with repo.transaction(BY) as transaction:
            for claim in claims[::2]:
                transaction.supersede(claim.id, said(claim.subject))
        rig.made["small"] = repo, then.commit, [claim.id for claim in claims]
    return rig.made["small"]


def reads(snapshot, ids):
    """An action that reads the next of these claims, in a shuffled order."""
    order = cycle(random.Random(0).sample(ids, len(ids)))
    return lambda: snapshot.get(next(order))


def read(rig):
    repo, then, ids = small_graph(rig)
    driver, order = rig.driver("small"), cycle(ids)
    actions = {
        "bare": lambda: bare.read(driver, "small", next(order)),
        "present": reads(repo.now(), ids),
        "past": reads(repo.as_of(then), ids),
    }
    yield from in_turn(actions, rig.size(3_000), rig.size(1_000)).items()


def show(rig):
    _, _, ids = small_graph(rig)
    # As in the command, the driver is kept from importing these.
    without = "import sys; sys.modules.update(pandas=None, pyarrow=None)"
    baseline = [sys.executable, "-c", f"{without}; import neo4j, pydantic, typer"]
    actions = {
        "baseline": lambda: measured(baseline),
        "quoth": lambda: rig.command("small", "show", ids[1], "--graph", "small"),
    }
    yield from in_turn(actions, 2, rig.size(25, 1)).items()
