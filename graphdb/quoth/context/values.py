"""What a context holds."""

from datetime import datetime
from typing import Any

from quoth.model.base import Frozen


class Citation(Frozen):
    """Where a fact or a passage comes from. `source_id` names the version of the source.

    That of a fact has its `claim`, and the claim's `quote` unless the source's text lacks it. If
    the claim is a correction, it is `corrected`, and the quote may say something else.
    That of a passage has no claim, and the passage is its quote.
    """

    number: int
    source: str
    source_id: str
    page: int | None = None
    quote: str | None = None
    claim: str | None = None
    corrected: bool = False


class Fact(Frozen):
    """A belief that holds at the snapshot's moment, with the numbers of its citations.

    It is `disputed` if a source says otherwise and nobody has decided, and `misleading` if work
    that used it has often failed.
    """

    subject: str
    predicate: str
    object: Any = None
    fields: dict[str, Any]
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    disputed: bool
    misleading: bool
    citations: tuple[int, ...]


class CitedPassage(Frozen):
    """A passage of a source's current text, with the number of its citation.

    `span` is its place in that text. `corrections` has a sentence for each thing in it that
    has since been corrected, retracted or judged wrong.
    """

    source: str
    text: str
    span: tuple[int, int]
    citation: int
    misleading: bool
    corrections: tuple[str, ...]


class Context(Frozen):
    """`text` is for a prompt, and takes `tokens`. The rest is the same as data, best first."""

    text: str
    tokens: int
    commit: int
    facts: tuple[Fact, ...]
    passages: tuple[CitedPassage, ...]
    citations: tuple[Citation, ...]
    warnings: tuple[str, ...] = ()
