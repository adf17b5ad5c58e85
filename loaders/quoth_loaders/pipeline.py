"""Loading files into a repository: all that `quoth load` does."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, JsonValue

from quoth.ledger import Forgotten, Repository, loaded, reader_of
from quoth.ledger import load as load_items
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.limits import NAME
from quoth.model.load import Report, RowsRejected
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema
from quoth.model.times import utc
from quoth.trace.steps import family
from quoth_loaders import formats
from quoth_loaders.content import Carried, Read
from quoth_loaders.files import File
from quoth_loaders.flags import refuse_idle_flags
from quoth_loaders.git import History, Revision, in_turn
from quoth_loaders.inputs import PIPED, STDIN, check_tables, committed_versions, gather, histories
from quoth_loaders.options import Options
from quoth_loaders.places import Placing
from quoth_loaders.reading import format_of
from quoth_loaders.recorded import Recorded
from quoth_loaders.reloading import ReadSummary, content_digest, memo_for

Paths = str | Path | Iterable[str | Path]

Progress = Callable[[str, str, int, int | None], None]
"""Told the file, the phase ("reading", "checking" or "writing"), how much is done, and of what."""

_R = TypeVar("_R", bound=Report)

_NOTHING_NEW = "Every commit of it is loaded already."
_UNRECOGNISED = "Its format is not recognised."
_UNCOMMITTED = "Its uncommitted changes were not loaded. Commit them, and load it again."


class Loaded(Report):
    """What became of one file, or one committed version of it.

    `read` counts the statements and bad rows that it held, and `remarks` whatever else. `schemas`
    are those that the load defined, and `types` those that it found for a table's columns. A file
    with no `format` was passed over, as `warnings` tells.
    """

    file: str
    format: str | None = None
    at: datetime | None = None
    git_commit: str | None = None
    read: int = 0
    schemas: tuple[Schema, ...] = ()
    remarks: dict[str, int] = Field(default_factory=dict)
    types: dict[str, str] = Field(default_factory=dict)


def load(repo: Repository, paths: Paths, **how: Any) -> list[Loaded]:
    """Load files and folders, in order. Takes the arguments of `load_each`."""
    return list(load_each(repo, paths, **how))


def load_each(
    repo: Repository,
    paths: Paths,
    *,
    at: datetime | None = None,
    git: bool = False,
    start_at: str | None = None,
    skip_commits: str | Sequence[str] = (),
    complete: bool | None = None,
    separate: bool = False,
    max_retract: int | str | None = None,
    dry_run: bool = False,
    skip_bad: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Iterator[Loaded]:
    """Load files and folders, giving each one's report as it ends. "-" is standard input.

    `options` are the fields of `Options`. Each file is checked whole before any of it is written.
    One that is refused raises its error, and those before it stay loaded.
    """
    listed = [paths] if isinstance(paths, str | Path) else list(paths)
    chosen = Options(**options)
    job = _Job(
        repo,
        chosen,
        Recorded(chosen.extractor),
        complete,
        max_retract,
        dry_run,
        skip_bad,
        progress,
    )
    skipped = [skip_commits] if isinstance(skip_commits, str) else list(skip_commits)
    if git:
        if at is not None or STDIN in listed:
            raise InvalidInput("--git takes committed files and their dates. Drop --at and -.")
        found = [history for path in listed for history in histories(Path(path), chosen)]
        tables = [history.name for history in found if chosen.key and not history.folder]
        check_tables(tables, chosen, separate=separate)
        with closing(committed_versions(found, chosen)) as versions:
            refuse_idle_flags(versions, chosen)
        yield from job.leaving_view_ready(job.histories(found, start_at, skipped))
        return
    if start_at is not None or skipped:
        raise InvalidInput(
            "--start-at and --skip-commit choose among git's commits. Give --git too."
        )
    with ExitStack() as cleanup:
        files = gather(listed, chosen, cleanup)
        tables = [file.name for file, format in files if format == "table"]
        check_tables(tables, chosen, separate=separate)
        refuse_idle_flags(files, chosen)
        yield from job.leaving_view_ready(
            job.one(file, format, at and utc(at))
            if format
            else job.passed_over(file.name, _UNRECOGNISED)
            for file, format in files
        )


@dataclass(frozen=True)
class _Job:
    repo: Repository
    options: Options
    recorded: Recorded
    complete: bool | None
    max_retract: int | str | None
    dry_run: bool
    skip_bad: bool
    progress: Progress | None

    def leaving_view_ready(self, loads: Iterable[Loaded]) -> Iterator[Loaded]:
        """The same reports. After the last, the next question finds its view up to date."""
        wrote = False
        for done in loads:
            wrote |= not (done.skipped or done.dry_run)
            yield done
        if wrote:
            from quoth.views.private import refresh_view

            refresh_view(self.repo, self.progress and partial(self.progress, "the view", "writing"))

    def histories(
        self, found: list[History], start_at: str | None, skip: Sequence[str]
    ) -> Iterator[Loaded]:
        if len(found) > 1 and self.options.source:
            raise InvalidInput("With --git, each file is a source of its own. Drop --source.")
        waiting: list[tuple[Revision, _Job]] = []
        warnings: dict[Revision, list[str]] = {}
        for history in map(self._as_loaded_before, found):
            job = self
            if history.folder and not self.options.source:
                # Only a folder with a name can be complete, and so lose a document.
                job = replace(self, options=replace(self.options, source=history.name))
            new, said = history.pending(job.commits_loaded(history.name), start_at, skip)
            said += [_UNCOMMITTED] * history.is_edited()
            if new:
                waiting += [(revision, job) for revision in new]
                warnings[new[-1]] = said
            else:
                yield _warned(self.passed_over(history.name, _NOTHING_NEW), said)
        # A graph has one clock, so the histories of several files are woven together by date.
        waiting.sort(key=lambda each: each[0].at)
        with closing(in_turn([each for each, _ in waiting], self.options.encoding)) as copies:
            for (revision, job), copy in zip(waiting, copies, strict=True):
                done = job.revision(revision, copy, is_latest=revision in warnings)
                yield _warned(done, warnings.get(revision, ()))

    def _as_loaded_before(self, history: History) -> History:
        """A file that was renamed since it was loaded goes on under the name that it had."""
        if not (earlier := history.earlier_names()) or self.commits_loaded(history.name):
            return history
        commits = {revision.commit for revision in history.revisions}
        for name in earlier:
            if next(iter(self.commits_loaded(name)), None) in commits:
                return History(history.path, name)
        return history

    def commits_loaded(self, name: str) -> dict[str, datetime]:
        """The time for which each git commit of a file was recorded, the latest first."""
        head = reader_of(self.repo.now())
        found = [
            (commit, at)
            for version in {name, self.options.source or name, self._list_name(name)}
            for _, at, details in loaded(head, version)
            if all(details.get(key) == value for key, value in self._whose().items())
            if at and isinstance(commit := details.get("git_commit"), str)
        ]
        done: dict[str, datetime] = {}
        for commit, at in sorted(found, key=lambda each: each[1], reverse=True):
            done.setdefault(commit, at)
        return done

    def _list_name(self, file: str) -> str:
        """What a file is noted as, when it lists what another source says.

        The same list may be loaded for several sources, and is new to each.
        """
        return f"{file} for {self.options.source}"[:NAME] if self.options.source else file

    def _whose(self) -> dict[str, JsonValue]:
        return {"source": self.options.source, "extractor": self.options.extractor}

    def revision(self, revision: Revision, copy: Future[File], *, is_latest: bool) -> Loaded:
        try:
            if format := format_of(file := copy.result(), self.options):
                return self.one(file, format, revision.at, revision.commit)
            return self.passed_over(revision.name, _UNRECOGNISED, revision.commit)
        except InvalidInput as error:
            # History cannot be mended, so one broken commit must not bar all those after it.
            if self.skip_bad and not is_latest:
                return self.passed_over(revision.name, str(error), revision.commit)
            short = revision.commit[:10]
            note = f"This is the file as of git commit {short}, which --skip-commit leaves out."
            if isinstance(error, RowsRejected):
                error.add_note(note)
            else:
                error.args = (f"{error} {note}",)
            raise

    def passed_over(self, name: str, reason: str, git_commit: str | None = None) -> Loaded:
        return Loaded(
            file=name,
            git_commit=git_commit,
            commit=self.repo.now().commit,
            skipped=True,
            dry_run=self.dry_run,
            warnings=(reason,),
        )

    def one(
        self, file: File, format: str, at: datetime | None, git_commit: str | None = None
    ) -> Loaded:
        try:
            return self._load(file, format, at, git_commit, with_memo=True)
        except Forgotten:
            return self._load(file, format, at, git_commit, with_memo=False)

    def _load(
        self,
        file: File,
        format: str,
        at: datetime | None,
        git_commit: str | None,
        *,
        with_memo: bool,
    ) -> Loaded:
        options, now, reader_type = self.options, self.repo.now(), formats.named(format)
        label = f"{file.name} at {git_commit[:10]}" if git_commit else file.name
        if self.progress:
            self.progress(label, "reading", 0, None)
        # Taking the digest also refuses a compressed file that is too large to unpack.
        digest, head = file.digest, reader_of(now)
        self.recorded.head = head
        placing = Placing(self.repo, head, file, reader_type, options, from_git=bool(git_commit))
        source = Source(name=placing.name, digest=digest, uri=file.uri)
        own_run = f"load-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        provenance = Provenance(
            source=source,
            run=options.run or own_run,
            schema_version=options.schema_version,
            agent=options.agent,
            extractor=options.extractor,
            reason=git_commit and f"git commit {git_commit}",
        )
        defined = {schema.version: schema for schema in now.schemas()}
        memo = memo_for(now, file, reader_type, options, self.complete) if with_memo else None
        if memo and (told := memo.carry_whole(content_digest(file.name, file.digest, defined))):
            content: Carried | Read = Carried(ReadSummary(**told), provenance)
        else:
            reader = reader_type(file, options, defined)
            reader.recorded = self.recorded
            placing.instruct(reader, complete=self.complete)
            content = Read(reader, provenance, self.complete, own_run)
        summary = content.summary()
        if summary.complete and summary.is_source and file.name == PIPED and not options.source:
            raise InvalidInput(
                "Standard input has no name, so it cannot replace an earlier version of itself. "
                "Name it with --source."
            )
        details: dict[str, Any] = {"file": file.name, "uri": file.uri, "format": format}
        details["git_commit"] = git_commit
        if format == "property-graph" and options.key:
            # Later loads of the source find their key here.
            details["key"] = list(options.key)
        listing = source.model_copy(update={"name": self._list_name(file.name)})
        how = replace(
            content.load,
            # What is committed has happened, so only a limit that was asked for refuses it.
            max_retract="100%" if git_commit and self.max_retract is None else self.max_retract,
            is_table=format == "table",
            at=at,
            dry_run=self.dry_run,
            skip_bad=self.skip_bad,
            version=source if summary.is_source else listing,
            own_run=own_run,
            details={k: v for k, v in (details | self._whose()).items() if v is not None},
            progress=self.progress and partial(self.progress, label),
            memo=memo,
            told=lambda: content.summary().model_dump(mode="json"),
        )
        how = placing.applied(how, source, own_run, is_source=summary.is_source)
        report, summary = placing.recounted(load_items(self.repo, content, how)), content.summary()
        return Loaded(
            **dict(_warned(self._with_true_run(report, own_run), summary.warnings)),
            file=file.name,
            format=format,
            at=at,
            git_commit=git_commit,
            read=0 if report.skipped else content.count + (memo.carried if memo else 0),
            schemas=() if report.skipped else tuple(how.schemas),
            remarks={} if report.skipped else summary.remarks,
            types={} if report.skipped else summary.types,
        )

    def _with_true_run(self, report: Report, own_run: str) -> Report:
        """A run that no row fell to does not exist, so the report must not send anyone to it."""
        run = self.options.run
        if run is None or report.dry_run or report.skipped:
            return report
        with suppress(NotFound):
            family(reader_of(self.repo.now()), run)
            return report
        warning = f"Nothing fell to run {run}: rows named their own runs, or changed nothing."
        return _warned(report, (warning,)).model_copy(update={"run": own_run})


def _warned(report: _R, warnings: Iterable[str]) -> _R:
    return report.model_copy(update={"warnings": (*report.warnings, *warnings)})
