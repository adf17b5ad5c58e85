"""`quoth extract`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from typing import Annotated, Any, get_args

import typer

from quoth.extract import Extracted
from quoth.model.load import Outcome
from quoth_cli.declared import Invocation, command_for
from quoth_cli.importing import imported
from quoth_cli.output import emit, remark
from quoth_cli.render import count, say
from quoth_loaders import File, documents

_LISTED = 20
_REASONS = {
    "new": "it is new",
    "text": "its text changed",
    "schema": "the schema version changed",
    "model": "the model changed",
    "prompt": "the prompt changed",
    "unfinished": "its last reading did not finish",
    "stale": "the graph has changed since the draft read it",
    "again": "--again was given",
    "gone": "it has left the folder, so its claims would be retracted",
}
_WITH_A_FUNCTION = {"model": "the function changed", "prompt": "the function's module changed"}
_PANELS = {"Receipt": "source extractor agent", "Calls": "chunk_size parallel timeout retries"}


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


@command_for("extract", without=["documents"], panels=_PANELS)
def command(
    call: Invocation,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Files or folders. Default: the stored texts."),
    ] = None,
    model: Annotated[
        str | None, _option("--model", "NAME", "As provider:model, such as `ollama:qwen3`.")
    ] = None,
    function: Annotated[
        str | None, _option("--with", "MODULE:FUNCTION", "Your own extractor, in place of a model.")
    ] = None,
    prompt: Annotated[
        str | None, _option("--prompt", "FILE", "Your own instructions, added to quoth's.")
    ] = None,
    encoding: Annotated[str, _option("--encoding", "NAME", "Such as cp1252 or utf-16.")] = "utf-8",
) -> None:
    """Read documents into claims with quotes, by a language model or a function of your own.

    A document is read again only if its text, the schema version, the model or the prompt has
    changed. So the same command also finishes an extraction that failed or was interrupted.

    Example: `quoth extract docs/ --schema v2 --model ollama:qwen3`
    """
    source = call.given["source"]
    # What the user's own function prints must not get into the report.
    with redirect_stdout(sys.stderr):
        try:
            report = call.watched(
                "Reading documents",
                documents=documents(paths, source=source, encoding=encoding) if paths else None,
                model=model,
                function=None if function is None else imported(function),
                prompt=None if prompt is None else File.at(prompt).read_text(),
                source=None if paths else source,
            )
        except KeyboardInterrupt:
            remark("Interrupted. The answers so far are kept; the same command does the rest.")
            raise
    if call.as_json:
        emit(report)
    else:
        _print(report, _REASONS | _WITH_A_FUNCTION if function else _REASONS, call.draft)
    if report.failed:
        raise typer.Exit(1)


def _print(report: Extracted, reasons: dict[str, str], draft: str | None) -> None:
    say(_headline(report))
    if report.dry_run:
        due = [
            f"{d.source}: {', and '.join(map(reasons.__getitem__, d.reasons))}." for d in report.due
        ]
        _list(due, report.sources + report.gone, "")
    elif report.run:
        for line in _work_done(report, draft):
            say(line, indent=2)
    _list([f"{row.where}: {row.message}" for row in report.rejections], report.rejected, "yellow")
    _list(report.warnings, len(report.warnings), "yellow")
    _list([f"{f.source} failed: {f.message}" for f in report.failures], report.failed, "red")
    if report.failed and not report.dry_run:
        say("A document that failed keeps its old claims. The same command tries it again.")


def _headline(report: Extracted) -> str:
    if not (report.documents or report.gone):
        return "There is no text to read. Name some files or a folder."
    which = f"{report.sources:,} of {count(report.documents, 'document')}"
    others = {
        "up to date": report.up_to_date,
        "failed": report.failed,
        "moved": report.moved,
        "gone": report.gone,
    }
    rest = ", ".join(f"{number:,} {name}" for name, number in others.items() if number)
    rest = f" ({rest})" if rest else ""
    if report.dry_run:
        return f"Would read {which}{rest}, in {count(report.calls, 'call')}. Nothing was written."
    return f"Read {which}{rest}."


def _work_done(report: Extracted, draft: str | None) -> Iterator[str]:
    counts = {name: getattr(report, name) for name in get_args(Outcome)}
    said = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
    place = f"Draft {draft}" if draft else f"Commit {report.commit}"
    yield f"Claims: {said or 'none'}. {place}, run {report.run}."
    if report.input_tokens or report.output_tokens:
        tokens = f"{report.input_tokens:,} tokens in and {report.output_tokens:,} out"
        yield f"Used {count(report.calls, 'call')}, {tokens}."
    if report.misquoted:
        yield f"{count(report.misquoted, 'quote')} could not be found in the text."


def _list(lines: Sequence[str], total: int, style: str) -> None:
    for line in lines[:_LISTED]:
        say(line, style=style, indent=2)
    if total > _LISTED:
        more = f"... and {total - _LISTED:,} more. --json lists the first 1,000."
        say(more, style="dim", indent=2)
