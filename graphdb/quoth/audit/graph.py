"""The checks that concern no one commit: the chain, the head, and what no commit wrote."""

from collections.abc import Callable, Iterator

from quoth.audit.compare import differences
from quoth.audit.findings import Code, Finding, finding
from quoth.audit.tokens import HeadToken
from quoth.format.rebuild import digest_of
from quoth.format.record import FORMAT, MAX_CLAIMS
from quoth.ledger import Reader, commits
from quoth.model.errors import NewerStore

MAX_STRAYS = 10_000

_STRAYS: dict[str, tuple[Code, str]] = {
    "stray": ("forged", "No commit accounts for it."),
    "parent": ("wrong_link", "No commit accounts for its CHILD_OF link."),
    "unused": ("forged", "No claim names it: it was added, or its claims were deleted."),
    "shape": ("edited", "A property or a label was added or removed."),
    "link": ("wrong_link", "It has a link that was not written by quoth."),
}


class Chain:
    """Passes on each header that is stored, and reports what is wrong with them as it goes."""

    def __init__(self, reader: Reader, expect: HeadToken | None, report: Callable[[Finding], None]):
        self.token: HeadToken | None = HeadToken.of(0, None) if reader.commit == 0 else None
        self.gaps: list[range] = []
        self._reader, self._expect, self._report = reader, expect, report

    def __iter__(self) -> Iterator[commits.Header]:
        last, expect = commits.Header(0, {}, None), self._expect
        self._compare(last)
        for header in commits.headers(self._reader):
            number, format = header.number, header.values["format"]
            if digest_of(header.values) != header.hash:
                cause = "Its number, times, id or digests do not match its hash."
                self._report(finding("edited", "commit", number, number, cause))
            elif isinstance(format, int) and format > FORMAT:
                raise NewerStore(f"Commit {number} was written by a later quoth. Upgrade quoth.")
            if number > last.number + 1:
                self._gap(last.number + 1, number)
            elif header.values["previous"] != last.hash:
                cause = f"It does not name the hash of commit {last.number} as the one before it."
                self._report(finding("broken_chain", "commit", number, number, cause))
            self._compare(header)
            last = header
            yield header
        if last.number < self._reader.commit:
            self._gap(last.number + 1, self._reader.commit + 1)
        elif last.number:
            self.token = HeadToken.of(last.number, str(last.hash))
        if expect and expect.commit > last.number:
            cause = f"The token is of commit {expect.commit}, but the last is {last.number}."
            self._report(finding("cut_tail", "head", None, expect.commit, cause))

    def _gap(self, first: int, end: int) -> None:
        self.gaps.append(range(first, end))
        cause = "It is gone." if end == first + 1 else f"Commits {first} to {end - 1} are gone."
        self._report(finding("missing", "commit", first, first, cause))

    def _compare(self, header: commits.Header) -> None:
        number, expect = header.number, self._expect
        if expect and expect.commit == number:
            found = HeadToken.of(number, header.hash and str(header.hash))
            if found != expect:
                cause = f"The history up to here gives {found}, not {expect}."
                self._report(finding("rewritten", "commit", number, number, cause))


def head(reader: Reader) -> list[Finding]:
    """Whether the head node, as it is now, says what the last commit does."""
    (row,) = reader.rows("audit/head")
    found, last = row["head"], row["last"]
    if found is None:
        cause = "The graph has commits, but its head node is gone." if last else ""
    else:
        expected = {name: commits.as_stamp(value) for name, value in (last or {"head": 0}).items()}
        stamp = found.pop("catalog", None)
        found.pop("closed", None)
        cause = differences(found, {"name": reader.graph, **expected})
        if (row["stamped"] or 0) < (row["defined"] or 0) or (stamp and not row["stamped"]):
            cause += ' Its "catalog" names no commit since the last schema was defined.'
        if row["labels"] != ["QuothGraph"]:
            cause += " It has a label that quoth did not give it."
    return [finding("wrong_head", "head", None, None, cause.strip())] if cause else []


def strays(reader: Reader) -> list[Finding]:
    """The first `MAX_STRAYS` nodes and links that belong to no commit."""
    asked = {"places": MAX_CLAIMS, "types": commits.LINK_TYPES, "limit": MAX_STRAYS}
    found = []
    for row in commits.rows(reader, "audit/strays", **asked):
        code, cause = _STRAYS[row["fault"]]
        found.append(finding(code, row["node"], row["id"], row["commit"], cause))
    return found
