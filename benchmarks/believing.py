"""Beliefs in a large graph and a small one, and suggestions for many names."""

import itertools
import json
import random
import time

import inputs
from loads import growing, loaded, warm
from quoth import beliefs
from quoth.review import review
from rig import in_turn

_SYLLABLES = [a + b + c for a in "bdfgklmnprstvz" for b in "aeiou" for c in ("", "n", "r", "l")]
_ENDINGS = ("Inc", "Corp", "Group", "Holdings", "Systems", "Energy", "Bank", "", "", "")


def entity(rig):
    """Milliseconds for one entity's beliefs, and the claims a second at which all are streamed.

    Each graph is given the same hundred aliases and verdicts, on the entities that are read.
    """
    growing(rig)
    small, large = rig.size(10_000, 1_000), rig.size(1_000_000, 2_000)
    loaded(rig, inputs.claims(rig, small), "few-beliefs", created=small)
    snapshots = {}
    for name, graph in (("small", "few-beliefs"), ("large", "growing")):
        repo = rig.repo("large", graph)
        names = [inputs.entity(number) for number in range(100)]
        beliefs.add_aliases(repo, [(each, each.upper()) for each in names])
        for each in names:
            (claim,) = repo.now().claims(subject=each, predicate=inputs.PREDICATES[0])
            review(repo, claim.id, verdict="wrong", reviewer="benchmark")
        snapshots[name] = repo.now()
    yield "claims", [small, large]

    def reading(snapshot):
        turns = itertools.cycle(names)
        return lambda: [*beliefs.beliefs(snapshot, subject=next(turns))][8]

    actions = {f"entity_{name}": reading(snapshot) for name, snapshot in snapshots.items()}
    yield from in_turn(actions, rig.size(1_000), rig.size(500)).items()
    start = time.perf_counter()
    streamed = sum(len(each.claims) for each in beliefs.beliefs(snapshots["large"]))
    yield "streamed_a_second", round(streamed / (time.perf_counter() - start))


def suggest(rig):
    """Seconds and peak megabytes of `quoth alias suggest`, in a process of its own."""
    warm(rig)
    count, path = rig.size(100_000, 1_000), rig.folder / "names.jsonl"
    with path.open("w") as file:
        for name in names(count):
            print(json.dumps({"subject": name, "predicate": "listed"}), file=file)
    loaded(rig, path, "names", created=count)
    command = ("alias", "suggest", "--graph", "names", "--limit", "1000", "--json")
    seconds, megabytes, output = rig.command("large", *command)
    assert len(output.splitlines()) > count // 200
    yield "names", count
    yield "suggest", [seconds, megabytes]


def names(count):
    """Company names of one to three words, of very unequal frequency. A tenth are variants."""
    chance = random.Random(0)
    words = ["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))) for _ in range(count // 2)]
    found = {}
    while len(found) < count:
        picked = (
            words[int(len(words) * chance.random() ** 3)] for _ in range(chance.randint(1, 3))
        )
        name = " ".join([*picked, chance.choice(_ENDINGS)]).strip().title()
        found[name] = None
        if chance.random() < 0.11:
            found[chance.choice([name.upper(), f"The {name}", name[:3] + name[4:]])] = None
    return list(found)[:count]
