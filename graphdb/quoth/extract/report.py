"""What an extraction reports."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Literal, get_args

from quoth.model.base import Frozen
from quoth.model.limits import LISTED
from quoth.model.load import Outcome, Report

Reason = Literal["new", "text", "schema", "model", "prompt", "unfinished", "stale", "again", "gone"]


class Due(Frozen):
    """A document that needs work, and why.

    It is `new`, or its `text`, `schema`, `model` or `prompt` has changed, or its last reading is
    `unfinished`, or it was asked for `again`. A draft's reading is `stale` once the graph has
    changed under it. One that is `gone` has left its folder: it is not read, and its claims are
    retracted.
    """

    source: str
    reasons: tuple[Reason, ...]


class Failure(Frozen):
    """A document that could not be read. It keeps its old claims, and is due again next time."""

    source: str
    message: str


class Extracted(Report):
    """What an extraction did: a load's report, and what became of each document.

    Of all the `documents`, `sources` counts those that were read, `up_to_date` those that had no
    need to be, and `failed` those that could not be; `warnings` tells of any others.
    `gone` counts the documents that have left their folder, and `moved` those with a new path.
    `misquoted` counts the statements whose quote is not in their document. `calls` and the tokens
    are what this extraction used; in a dry run, `sources` and `calls` are what it would take.
    `due` and `failures` hold the first thousand.
    """

    documents: int = 0
    up_to_date: int = 0
    failed: int = 0
    gone: int = 0
    moved: int = 0
    misquoted: int = 0
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    due: tuple[Due, ...] = ()
    failures: tuple[Failure, ...] = ()


class ReportBuilder:
    """Gathers an `Extracted` as the work goes on."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first_commit: int | None = None
        self._lists: dict[str, list[Any]] = defaultdict(list)

    def list(self, name: str, entries: Iterable[Any]) -> None:
        self._lists[name].extend(entries)
        del self._lists[name][LISTED:]

    def fail(self, source: str, message: str) -> None:
        self.counts["failed"] += 1
        self.list("failures", [Failure(source=source, message=message)])

    def add(self, load: Report) -> None:
        self.counts.update({name: getattr(load, name) for name in get_args(Outcome)})
        self.first_commit = self.first_commit or load.first_commit
        self.list("rejections", load.rejections)
        self.list("replaced_corrections", load.replaced_corrections)

    def report(self, **rest: Any) -> Extracted:
        given = {**self.counts, **self._lists, "first_commit": self.first_commit, **rest}
        return Extracted.model_validate(given)
