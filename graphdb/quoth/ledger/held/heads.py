"""What is stored of a draft beside its pages."""

from collections.abc import Sequence
from typing import NamedTuple


class DraftHead(NamedTuple):
    """`id` tells a draft from earlier ones of its name, and `revision` is a digest of its pages.

    `writers` are the names of the tokens that wrote to it. Its last page was planned at `commit`.
    `closing` is the run that has begun to approve or reject it, after which it takes no writes.
    """

    name: str
    id: str = ""
    edition: str = ""
    revision: str = ""
    pages: int = 0
    created: int = 0
    superseded: int = 0
    retracted: int = 0
    writers: Sequence[str] = ()
    opened_at: str = ""
    written_at: str = ""
    commit: int = 0
    closing: str | None = None

    @property
    def size(self) -> int:
        return self.created + self.superseded + self.retracted
