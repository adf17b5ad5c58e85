"""How alike two texts are, by the measure with which git finds renames."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

_Old = TypeVar("_Old", bound=Hashable)
_New = TypeVar("_New", bound=Hashable)

_ALIKE = 0.5
_PIECE = re.compile(r"[^\n]{0,63}\n|[^\n]{1,64}")

_COMMON = 50
"""A piece that more texts than this share, such as a template's line, suggests none of them."""

_CANDIDATES = 10
"""How many old texts a new one is compared with in full."""


def are_alike(old: str, new: str) -> bool:
    return _likeness(_pieces(old), _pieces(new)) >= _ALIKE


def renamed(
    olds: Iterable[tuple[_Old, str]], news: Iterable[tuple[_New, str]]
) -> Iterator[tuple[_Old, _New]]:
    """Pairs of texts that share half of the longer one, the most alike first, and none twice."""
    before = {old: _pieces(text) for old, text in olds}
    holders: dict[int, list[_Old]] = defaultdict(list)
    for old, pieces in before.items():
        for piece in pieces:
            holders[piece].append(old)
    pairs = []
    for new, text in news:
        pieces = _pieces(text)
        shared: Counter[_Old] = Counter()
        for piece, size in pieces.items():
            if len(some := holders.get(piece, ())) <= _COMMON:
                shared.update(dict.fromkeys(some, size))
        for old, _ in shared.most_common(_CANDIDATES):
            if (likeness := _likeness(before[old], pieces)) >= _ALIKE:
                pairs.append((likeness, old, new))
    taken: set[Hashable] = set()
    for _, old, new in sorted(pairs, key=lambda pair: -pair[0]):
        if old not in taken and new not in taken:
            taken.update((old, new))
            yield old, new


def _pieces(text: str) -> Counter[int]:
    """The characters in each distinct line, or in each 64 characters of a longer line."""
    sizes: Counter[int] = Counter()
    for piece in _PIECE.findall(text):
        sizes[hash(piece.removesuffix("\n"))] += len(piece)
    return sizes


def _likeness(old: Counter[int], new: Counter[int]) -> float:
    return (old & new).total() / max(old.total(), new.total(), 1)
