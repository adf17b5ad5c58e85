"""Puts the history of a subject and predicate into its latest spelling, so that verdicts reach on.

A claim that restores another has that one's saying, however the two are spelled. What such a pair
shows about names and values holds for all the claims of their source.
"""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from operator import attrgetter
from typing import Any

from quoth.beliefs.evidence import Evidence, comparable
from quoth.beliefs.names import Names

Topics = Mapping[tuple[str, str, str], Sequence[Evidence]]
"""Claims by the family of their subject, their predicate and their kind."""


def in_one_spelling(topic: Sequence[Evidence], topics: Topics, names: Names) -> list[Evidence]:
    """Copies of a topic's claims and of those under its former names, all spelled as it is now.

    Empty if nothing was ever spelled otherwise.
    """
    claims = _with_former(topic, topics, names)
    known = {claim.id: claim for claim in claims}
    pairs = [
        (old, new)
        for new in sorted(claims, key=attrgetter("place"))
        if (old := known.get(new.restores or "")) and _spelling(old) != _spelling(new)
    ]
    if not pairs and len(claims) == len(topic):
        return []
    subjects: dict[Hashable, str] = {}
    objects: dict[Hashable, Any] = {}
    # From the newest change back, so that each spelling leads straight to the last.
    for old, new in reversed(pairs):
        subject = subjects.setdefault((new.source, new.subject), new.subject)
        subjects.setdefault((old.source, old.subject), subject)
        object = objects.setdefault((new.source, comparable(new.object)), new.object)
        objects.setdefault((old.source, comparable(old.object)), object)
    copies = list(map(copy, claims))
    for each in copies:
        each.subject = subjects.get((each.source, each.subject), each.subject)
        each.predicate = topic[0].predicate
        each.object = objects.get((each.source, comparable(each.object)), each.object)
    return copies


def _with_former(topic: Sequence[Evidence], topics: Topics, names: Names) -> list[Evidence]:
    claims = list(topic)
    seen = {(names.family(topic[0].subject)[0], topic[0].predicate, topic[0].kind)}
    for claim in claims:  # The list grows as it is read.
        former = [(claim.subject, name) for name in claim.former_predicates]
        for subject, predicate in [*former, claim.renamed_from] if claim.renamed_from else former:
            if (key := (names.family(subject)[0], predicate, claim.kind)) not in seen:
                seen.add(key)
                claims += topics.get(key, ())
    return claims


def _spelling(claim: Evidence) -> Hashable:
    return claim.subject, claim.predicate, comparable(claim.object)
