"""What a view's manifest notes so that held changes can be taken out of the view again.

By then they may be gone, as a rejected draft's are. So the note has all that is needed.
"""

import json
import zlib
from typing import NamedTuple, Self

from quoth.beliefs.evidence import Pair
from quoth.views.manifests import Vocabulary


class Undo(NamedTuple):
    """The pairs that were rewritten for the held changes, and the view's names before that."""

    pairs: set[Pair]
    names: Vocabulary

    @property
    def packed(self) -> bytes:
        return zlib.compress(json.dumps(self, default=list).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        pairs, names = json.loads(zlib.decompress(packed))
        return cls(set(map(tuple, pairs)), Vocabulary(*map(frozenset, names)))
