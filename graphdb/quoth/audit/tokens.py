"""A head as a short token, to keep where the database's users cannot change it."""

import re
from typing import NamedTuple

from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, reader_of
from quoth.model.errors import DatabaseError, InvalidInput

_DIGITS = 32
_TOKEN = re.compile(rf"([0-9]{{1,18}})-([0-9a-f]{{{_DIGITS}}})")


class HeadToken(NamedTuple):
    """A commit's number, and the first 128 bits of its hash. `str` gives its written form."""

    commit: int
    start: str

    @classmethod
    def of(cls, commit: int, hash: str | None) -> "HeadToken":
        """The token of a commit. Commit 0, the empty graph, has no hash."""
        return cls(commit, (hash or "0" * _DIGITS)[:_DIGITS])

    @classmethod
    def parse(cls, text: str) -> "HeadToken":
        if not (found := _TOKEN.fullmatch(text.strip().lower())):
            raise InvalidInput(
                f'"{text[:80]}" is not a head token. One is a commit number, a hyphen and '
                f"{_DIGITS} hex digits, as `quoth audit` and `quoth log` print it."
            )
        return cls(int(found[1]), found[2])

    def __str__(self) -> str:
        return f"{self.commit}-{self.start}"


@forwarded
def head_token(snapshot: Snapshot) -> str:
    """The token of the snapshot's last commit, as stored. Only an audit shows that it is sound."""
    if snapshot.commit == 0:
        return str(HeadToken.of(0, None))
    rows = reader_of(snapshot).rows("audit/commit_hash", number=snapshot.commit)
    if not rows or not isinstance(rows[0]["hash"], str):
        raise DatabaseError(
            f"Commit {snapshot.commit} of graph {snapshot.graph} is damaged. "
            "`quoth audit` will say how."
        )
    return str(HeadToken.of(snapshot.commit, rows[0]["hash"]))
