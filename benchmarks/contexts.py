"""Contexts in a small graph and a large one, with and without hubs."""

import itertools
import random

import inputs
from loads import growing, loaded
from rig import in_turn
from singles import BY, defined, said


def contexts(rig):
    """Milliseconds for a context of 2,000 tokens.

    In each graph, one hub is the subject of a twentieth as many claims again, and one the object.
    """
    graphs = {"small": "context", "large": growing(rig).graph}
    sizes = {"small": rig.size(10_000, 1_000), "large": rig.size(1_000_000, 2_000)}
    loaded(rig, inputs.claims(rig, sizes["small"]), "context", created=sizes["small"])
    actions = {}
    for name, size in sizes.items():
        repo = defined(rig, "large", graphs[name])
        spokes = [inputs.entity(number) for number in range(size // 20)]
        repo.record_many((said("Platform", each) for each in spokes), BY)
        repo.record_many((said(each, "Finance") for each in spokes), BY)
        named = random.Random(0).choices(spokes, k=100)
        link = said().predicate.replace("-", " ")
        for kind, question in {
            "chain": "Who monitors what is called by the thing that {} depends on?",
            "subject_hub": f"What does Platform {link} that {{}} monitors?",
            "object_hub": f"What {link} Finance, and calls {{}}?",
        }.items():
            actions[f"{kind}_{name}"] = _asking(repo.now(), question, named)
    yield "claims", list(sizes.values())
    yield from in_turn(actions, rig.size(40, 5), rig.size(40, 10)).items()


def _asking(snapshot, question, names):
    turns = itertools.cycle(names)
    return lambda: snapshot.context(question.format(next(turns))).facts[0]
