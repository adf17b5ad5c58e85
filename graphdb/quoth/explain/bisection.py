"""Chooses what to ask in order to find the earliest wrong link. It does no I/O.

This is divide-and-query debugging on a graph with shared parts. As in `git bisect`, what lies
behind a right link is presumed right, so each answer halves the suspects. A link is only blamed
once those directly behind it have been judged, so a wrong presumption cannot blame the wrong one.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quoth.explain.links import depths

Graph = Mapping[str, Sequence[str]]
"""What each link rests on. Every link is listed after those that it rests on."""

_SAMPLE = 2_048
"""Past this many suspects, the share behind each is estimated, which keeps a step linear."""


class BisectionState(NamedTuple):
    """The earliest link known to be wrong, and what to ask next, if anything can still move it."""

    culprit: str
    question: str | None


def position(graph: Graph, root: str, verdicts: Mapping[str, str]) -> BisectionState:
    """Where the search stands. `root` is wrong whatever `verdicts` say, and rests on all else."""
    culprit = next((id for id in graph if verdicts.get(id) == "wrong"), root)
    behind = depths(graph[culprit], graph.__getitem__)
    presumed = depths((id for id in behind if verdicts.get(id) == "right"), graph.__getitem__)
    suspects = [id for id in graph if id in behind and id not in presumed and id not in verdicts]
    if suspects:
        return BisectionState(culprit, _halving(graph, suspects))
    nearest = depths(graph[culprit], lambda id: graph[id] if verdicts.get(id) == "unsure" else ())
    return BisectionState(culprit, next((id for id in nearest if id not in verdicts), None))


def _halving(graph: Graph, suspects: Sequence[str]) -> str:
    """The claim to ask about next: the one whose verdict, right or wrong, clears the most."""
    sample = suspects[:: -(-len(suspects) // _SAMPLE)]
    reach = {id: 1 << bit for bit, id in enumerate(sample)}
    for id, inputs in graph.items():
        bits = reach.get(id, 0)
        for input in inputs:
            bits |= reach[input]
        reach[id] = bits

    def left(id: str) -> int:
        if_wrong = reach[id].bit_count()
        return max(if_wrong, len(sample) + 1 - if_wrong)

    return min(sample, key=left)
