"""`quoth diff`: between two moments, of one run, or between two runs or sources."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, TypeVar, cast

import typer

import quoth
from quoth import Change, InvalidInput, Snapshot
from quoth.model.statement import Kind
from quoth_cli.options import AsOf, Graph, Json, pin
from quoth_cli.output import emit, plain, remark

if TYPE_CHECKING:
    from rich.text import Text

    from quoth.trace import Difference

_T = TypeVar("_T", bound="Change | Difference")


def command(
    since: Annotated[
        str | None, typer.Argument(metavar="FROM", help="A commit number or a time.")
    ] = None,
    until: Annotated[
        str | None, typer.Argument(metavar="TO", help="A later one. Default: now.")
    ] = None,
    run: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="What this run and its children did. Twice: compare."),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this source's claims. Twice: compare."),
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            "--kind", metavar="KIND", help="Only these kinds. Default: facts; for runs, all kinds."
        ),
    ] = None,
    stat: Annotated[bool, typer.Option("--stat", help="Give only the counts.")] = False,
    as_of: AsOf = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Show what changed between two moments or in a run, or compare two runs or sources.

    Each line begins with its claim's id, for `quoth show`.

    Examples: `quoth diff 2024-01-01 2024-06-30`, `quoth diff --run extraction-029`,
    `quoth diff --run monday --run tuesday`, `quoth diff --source crm.csv --source billing.csv`
    """
    runs, sources = run or [], source or []
    if len(runs) > 2 or len(sources) > 2:
        raise typer.BadParameter("Only two runs or two sources can be compared.")
    if (since is not None) + bool(runs) + (len(sources) == 2) != 1:
        raise typer.BadParameter("Give one of: FROM and TO, --run once or twice, --source twice.")
    if len(runs) == 2 and sources:
        raise typer.BadParameter("Two runs are compared whole. Leave out --source.")
    if until is not None and as_of is not None:
        raise typer.BadParameter("TO and --as-of say the same thing. Give one.")
    kinds = cast("list[Kind] | None", kind or (None if runs else ["fact"]))
    printer = _Printer(stat, json)
    with quoth.connect(graph=graph) as repo:
        # Pinned first, so that it cannot fall after a TO of "now".
        try:
            then = None if since is None else pin(repo, since)
        except InvalidInput as error:
            raise InvalidInput(f"{error} For runs or sources, give --run or --source.") from None
        now = pin(repo, until or as_of)
        if then:
            _moments(then, now, kinds, sources, printer)
        elif len(runs) == 1:
            _run(now, runs[0], kinds, sources, printer)
        else:
            _comparison(now, runs, sources, kinds, printer)


class _Printer:
    """Prints a diff as lines, as JSON or as counts alone."""

    def __init__(self, stat: bool, json: bool) -> None:
        self._stat, self._json = stat, json
        self._counts: Counter[str] = Counter()

    def shown(self, items: Iterable[_T]) -> Iterator[_T]:
        """Count the items, and pass on those that are to be drawn."""
        for item in items:
            self._counts[item.outcome] += 1
            if self._stat or item.outcome == "same":
                continue
            if self._json:
                emit(item)
            else:
                yield item

    def print(self, old: str, new: str, lines: "Iterable[Text]", words: dict[str, str]) -> None:
        from quoth_cli.render import say

        for number, line in enumerate(lines):
            if number == 0:
                say(f"--- {old}", style="bold")
                say(f"+++ {new}", style="bold")
            say(line)
        counts = {outcome: self._counts[outcome] for outcome in words}
        summary = ", ".join(f"{n:,} {words[outcome]}" for outcome, n in counts.items() if n)
        if self._json:
            if self._stat:
                emit(counts)
        elif self._stat:
            print(plain(summary or "No differences."))
        else:
            remark(summary or "No differences.")


_OUTCOMES = {outcome: outcome for outcome in ("created", "superseded", "retracted")}
_C = TypeVar("_C", bound=Change)


def _of(sources: list[str], changes: Iterable[_C]) -> Iterator[_C]:
    for change in changes:
        touched = (claim.provenance.source for claim in (change.before, change.after) if claim)
        if not sources or sources[0] in touched:
            yield change


def _moments(
    then: Snapshot, now: Snapshot, kinds: list[Kind] | None, sources: list[str], printer: _Printer
) -> None:
    from quoth_cli.render_runs import change_lines

    changes = printer.shown(_of(sources, now.diff(then, kind=kinds)))
    printer.print(f"commit {then.commit}", f"commit {now.commit}", change_lines(changes), _OUTCOMES)


def _run(
    now: Snapshot, run: str, kinds: list[Kind] | None, sources: list[str], printer: _Printer
) -> None:
    from quoth import trace
    from quoth_cli.render_runs import hunk_lines

    changes = printer.shown(_of(sources, trace.changes(now, run, kind=kinds)))
    printer.print(f"before run {run}", f"after run {run}", hunk_lines(changes), _OUTCOMES)


def _comparison(
    now: Snapshot, runs: list[str], sources: list[str], kinds: list[Kind] | None, printer: _Printer
) -> None:
    from quoth import trace
    from quoth_cli.render_runs import diff_line

    what, compare = ("run", trace.compare_runs) if runs else ("source", trace.compare_sources)
    left, right = runs or sources
    lines = (
        diff_line(sign, claim)
        for difference in printer.shown(compare(now, left, right, kind=kinds, same=True))
        for sign, claim in (("-", difference.left), ("+", difference.right))
        if claim
    )
    words = {
        "same": "the same",
        "changed": "changed",
        "only_left": f"only in {left}",
        "only_right": f"only in {right}",
    }
    printer.print(f"{what} {left}", f"{what} {right}", lines, words)
