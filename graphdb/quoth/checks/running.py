"""Runs checks and watches, on one snapshot or on the difference between two."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

from quoth.checks.files import no_checks, read_checks, saved_checks
from quoth.forwarding import forwarded
from quoth.ledger import Snapshot
from quoth.model import limits
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.model.times import ValidAt
from quoth.views.files import Section, opened
from quoth.views.language.tree import Question
from quoth.views.moving import Progress
from quoth.views.questions.answers import Answer
from quoth.views.questions.asking import Asking, exact, lens_for
from quoth.views.questions.changes import changed_rows
from quoth.views.questions.hints import ONE_MOMENT

ROWS = 100_000
"""The most rows of a check or a watch. One with more fails to run."""


class CheckResult(Frozen):
    """What one check or watch found. Each of its `rows` is a line of `quoth query --why --json`.

    A check has `failed` if it has rows or, in a draft, adds one. So has a check that could not be
    run, for the reason in `error`. A watch never fails. `hints` are as in an answer.
    """

    name: str
    kind: Literal["check", "watch"]
    source: str
    failed: bool
    error: str | None = None
    columns: list[str]
    rows: list[dict[str, Any]]
    hints: list[str]


@forwarded
def check(
    snapshot: Snapshot,
    checks: str | PathLike[str] | Source | None = None,
    *,
    valid_at: ValidAt | None = None,
    timeout: float = limits.RULE_SECONDS,
    confined: bool = False,
    progress: Progress | None = None,
) -> list[CheckResult]:
    """Run the checks and watches in a file or in a source's text, or else those that are saved.

    A snapshot of the past runs those that were saved then. `confined` is as for `query`.
    """
    if checks is None:
        sections = saved_checks(snapshot)
    elif not (sections := read_checks(source := opened(checks, None)[0])):
        raise no_checks(source)
    runner, snapshot = Runner(valid_at, timeout, confined, progress), exact(snapshot)
    return [_finding(section, runner.run(snapshot, section)) for section in sections]


def compare(
    before: Snapshot, after: Snapshot, runner: "Runner", *, watches: bool = True
) -> list[CheckResult]:
    """For each check and watch that is saved in `before`, the rows that came and went.

    Where one could be run only in `after`, all its rows there count as added.
    """
    sections = [each for each in saved_checks(before) if watches or each.kind == "check"]
    before, after = exact(before), exact(after)
    # One snapshot after the other, so that a view is moved once.
    old = [runner.run(before, section) for section in sections]
    new = [runner.run(after, section) for section in sections]
    return [
        _finding(section, _difference(was, now, before.commit))
        for section, was, now in zip(sections, old, new, strict=True)
    ]


_Outcome = tuple[Question, Answer] | InvalidInput


@dataclass(frozen=True)
class Runner:
    """How checks are run."""

    valid_at: ValidAt | None = None
    timeout: float = limits.RULE_SECONDS
    confined: bool = False
    progress: Progress | None = None

    def run(self, snapshot: Snapshot, section: Section) -> _Outcome:
        """Its answer, or what is wrong with it. A failure of the database is raised."""
        asking = Asking(why=True, limit=ROWS, timeout=self.timeout, confined=self.confined)
        try:
            question = asking.understand(snapshot, section.cypher)
            lens = lens_for(question, "fact", self.valid_at)
            return question, asking.ask(snapshot, question, lens, self.progress)
        except InvalidInput as error:
            return error


def _difference(old: _Outcome, new: _Outcome, since: int) -> _Outcome:
    if isinstance(new, InvalidInput):
        return new
    question, answer = new
    before = Answer(answer.columns, [], since) if isinstance(old, InvalidInput) else old[1]
    return question, changed_rows(question, before, answer)


def _finding(section: Section, outcome: _Outcome) -> CheckResult:
    about: dict[str, Any] = {"name": section.name, "kind": section.kind, "source": section.source}
    is_check = section.kind == "check"
    if isinstance(outcome, InvalidInput):
        return CheckResult(
            **about, failed=is_check, error=str(outcome), columns=[], rows=[], hints=[]
        )
    _, answer = outcome
    offends = bool(answer.rows) if answer.since is None else "added" in answer.change
    rows, hints = list(answer.lines()), [each for each in answer.hints if each != ONE_MOMENT]
    return CheckResult(
        **about, failed=is_check and offends, columns=answer.columns, rows=rows, hints=hints
    )
