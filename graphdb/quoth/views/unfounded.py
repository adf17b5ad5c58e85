"""What a view's manifest notes of the derived claims that it leaves out for want of an input."""

import json
from collections import Counter
from collections.abc import Collection, Iterable

from quoth.beliefs.evidence import Pair, Unfounded
from quoth.format.encoding import canonical

_EXAMPLES = 200
"""Subjects noted for each predicate and rule. The note goes once they all have grounds again."""


def without(noted: Iterable[Unfounded], redone: Collection[Pair]) -> list[Unfounded]:
    return [each for each in noted if (each.subject, each.predicate) not in redone]


def entries(found: Iterable[Unfounded]) -> list[str]:
    counts, texts = Counter[tuple[str, ...]](), []
    for each in sorted(set(found)):
        counts[each[1:]] += 1
        if counts[each[1:]] <= _EXAMPLES:
            texts.append(canonical(each))
    return texts


def parsed(texts: Iterable[str]) -> list[Unfounded]:
    return [Unfounded(*json.loads(text)) for text in texts]
