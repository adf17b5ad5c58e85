"""What `quoth load` shows: a progress bar while it works, and a report for each file."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Self, get_args

from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column
from rich.text import Text

from quoth import Planned, Repository, RowsRejected, Schema
from quoth.model.load import Outcome
from quoth_cli.output import console, emit, plain, short, when
from quoth_loaders import Loaded

_COUNTS = (*get_args(Outcome), "sources", "runs")
_LISTED = 20
_LISTED_IN_REFUSAL = 100
_WIDEST = 80
_TYPES = {
    "number": "Numbers",
    "date": "Dates",
    "date-time": "Times",
    "boolean": "True or false",
    "text": "Text",
}
_SIGNS = {"created": "+", "superseded": "~", "retracted": "-"}


class Reporter:
    """The bar is drawn on standard error, and only if that is a terminal."""

    def __init__(self, repo: Repository, *, as_json: bool, draft: str | None = None) -> None:
        self._repo, self._draft = repo, draft
        self._as_json = as_json
        self._bar: Progress | None = None
        self._task = TaskID(0)
        self._totals: Counter[str] = Counter()
        self._loads = 0
        self._types = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()
        if self._loads > 1 and not self._as_json:
            _say(f"In all, from {self._loads:,} loads: {_counts(self._totals)}.", "bold")

    def progress(self, file: str, phase: str, done: int, total: int | None) -> None:
        if not console(errors=True).is_terminal:
            return
        if self._bar is None:
            name = Column(no_wrap=True, overflow="ellipsis", max_width=50)
            self._bar = Progress(
                TextColumn("{task.description}", markup=False, table_column=name),
                BarColumn(),
                TextColumn("{task.fields[count]}"),
                TimeElapsedColumn(),
                console=console(errors=True),
                transient=True,
                redirect_stdout=False,
                refresh_per_second=5,
            )
            self._task = self._bar.add_task("", total=None, count="")
            self._bar.start()
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        # Only writing is measured against its total: a bar that has once been full stays stopped.
        self._bar.update(
            self._task,
            description=f"{phase.capitalize()} {plain(file)}",
            completed=done,
            total=total if phase == "writing" else None,
            count=count,
        )

    def show(self, loaded: Loaded) -> None:
        self._clear()
        if self._as_json:
            emit({**dict(loaded), "schemas": [schema.version for schema in loaded.schemas]})
            return
        counts = {name: getattr(loaded, name) for name in _COUNTS}
        self._totals.update(counts)
        self._loads += not loaded.skipped
        _say(f"{_title(loaded)}: {_outcome(loaded, counts, self._draft)}")
        # The versions of one table would each repeat the same types.
        if loaded.types and (types := _types(loaded.types)) != self._types:
            self._types = types
            if types:
                _say(f"  {types}")
        for line, style in _details(self._repo, loaded):
            _say(f"  {line}", style)

    def _clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def refusal(error: RowsRejected) -> RowsRejected:
    """The same error, listing more of the rows than an exception's message should."""
    lines = [f"{row.where}: {row.message}" for row in error.rejections[:_LISTED_IN_REFUSAL]]
    if error.count > len(lines):
        lines.append(f"... and {error.count - len(lines):,} more.")
    rows = "1 row is bad" if error.count == 1 else f"{error.count:,} rows are bad"
    heading = " ".join([f"{rows}.", *getattr(error, "__notes__", ())])
    advice = str(error).rpartition("\n")[2]
    return RowsRejected(
        "\n".join([heading, *map(plain, lines), advice]), error.rejections, error.count
    )


def _say(line: str, style: str = "") -> None:
    console().print(Text(plain(line), style), soft_wrap=True)


def _title(loaded: Loaded) -> str:
    version = " ".join(filter(None, [short(loaded.git_commit or ""), when(loaded.at)]))
    return f"{loaded.file} ({version})" if version else loaded.file


def _counts(counts: Mapping[str, int]) -> str:
    named = [(counts[name], name) for name in _COUNTS if counts[name]]
    said = [f"{n:,} {name.removesuffix('s') if n == 1 else name}" for n, name in named]
    return ", ".join(said) or "no claims"


def _outcome(loaded: Loaded, counts: Mapping[str, int], draft: str | None) -> str:
    if loaded.skipped:
        return "passed over." if loaded.format is None else "loaded for that time already."
    if loaded.dry_run:
        return f"would be {_counts(counts)}. Nothing was written."
    first, last = loaded.first_commit, loaded.commit
    commits = f"Commit {last}" if first in (None, last) else f"Commits {first} to {last}"
    place = f"Draft {draft}" if draft else commits
    return f"{_counts(counts)}. {place}" + (f", run {loaded.run}." if loaded.run else ".")


def _details(repo: Repository, loaded: Loaded) -> Iterator[tuple[str, str]]:
    for schema in loaded.schemas:
        yield _defined(schema, loaded.dry_run), ""
    for planned in loaded.planned[:_LISTED]:
        yield _planned(repo, planned), ""
    if len(loaded.planned) > _LISTED:
        yield "... and more. With --json, the first 1,000 changes are listed.", "dim"
    for row in loaded.rejections[:_LISTED]:
        yield f"{row.where}: {row.message}", "red"
    if loaded.rejected > _LISTED:
        yield f"... and {loaded.rejected - _LISTED:,} more. --json lists the first 1,000.", "dim"
    if loaded.suppressed:
        yield "Suppressed claims were corrected by name, and the file says nothing new.", "dim"
    if loaded.outdated:
        yield "Outdated claims are already recorded under a later schema version.", "dim"
    for remark, count in loaded.remarks.items():
        yield f"{remark[:1].upper()}{remark[1:]}: {count:,}.", "yellow"
    for warning in loaded.warnings:
        yield warning, "yellow"


def _types(types: Mapping[str, str]) -> str:
    """Such as "Numbers: salary, age. Text: name." Nothing, if every column is text."""
    if set(types.values()) == {"text"}:
        return ""
    groups = {title: [c for c in types if types[c] == type] for type, title in _TYPES.items()}
    return " ".join(
        f"{title}: {', '.join(columns[:_LISTED])}{', and more' * (len(columns) > _LISTED)}."
        for title, columns in groups.items()
        if columns
    )


def _defined(schema: Schema, dry_run: bool) -> str:
    inferred = (schema.description or "").startswith("Inferred")
    verb = "inferred from the file" if inferred else "defined"
    follows = f", following {schema.follows}" if schema.follows else ""
    return f"Schema {schema.version} {'would be' if dry_run else 'was'} {verb}{follows}."


def _planned(repo: Repository, planned: Planned) -> str:
    words = [_SIGNS.get(planned.outcome, planned.outcome)]
    if said := planned.statement or next((repo.now().get(id) for id in planned.ends), None):
        words += [plain(part)[:_WIDEST] for part in (said.subject, said.predicate, said.object)]
    if planned.ends:
        words.append(f"(ends {', '.join(map(short, planned.ends))})")
    return "  ".join(filter(None, words))
