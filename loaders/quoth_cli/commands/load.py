"""`quoth load`."""

from typing import Annotated, Any

import typer

from quoth import RowsRejected
from quoth_cli.declared import Invocation, command_for
from quoth_cli.hints import typed_input
from quoth_cli.load_report import Reporter, refusal
from quoth_cli.output import remark
from quoth_loaders import Options, load_each

_LAYOUT = "Tables and claim lists"
_PANELS = {
    "Git history": "git start_at skip_commits",
    "Receipt, for what the file leaves out": "source run schema_version extractor agent",
    _LAYOUT: "key type join entities text separate ignore records flatten sheet header delimiter "
    "unwrap decimal date_format",
}


def _layout(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=_LAYOUT)


def _labels(name: str, help: str) -> Any:
    return typer.Option(name, metavar="LABEL", help=help, rich_help_panel="Property graphs")


_BY_HAND = ["columns", "quoting", "labels", "without_labels"]


@command_for("load", also=[load_each, Options], without=_BY_HAND, panels=_PANELS)
def command(
    call: Invocation,
    paths: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="Files, folders, `-` or `bolt://HOST:PORT`."),
    ],
    complete: Annotated[
        bool | None,
        typer.Option(
            "--complete/--partial",
            help="Retract what the file lacks, or not. Tables are complete.",
            show_default=False,
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        _layout("--column", "Which column is the subject, a field, and so on.", "NAME=COLUMN"),
    ] = None,
    no_quoting: Annotated[bool, _layout("--no-quoting", "Quotation marks are plain text.")] = False,
    label: Annotated[
        list[str] | None, _labels("--label", "Take only nodes with such a label. It repeats.")
    ] = None,
    without_label: Annotated[
        list[str] | None, _labels("--without-label", "Leave such nodes out. It repeats.")
    ] = None,
) -> None:
    """Load claim lists, tables and other files. Each is checked whole before it is written.

    Loading a file again changes no claim, and finishes a load that was interrupted.

    Example: `quoth load extracted.jsonl --run nightly-7`

    Example: `quoth load prices.csv --key sku --git`

    Example: `quoth load bolt://localhost:7688 --key Person.email`
    """
    how = dict(call.given)
    how |= {"complete": complete, "columns": _columns(column or [])}
    how |= {"labels": label or (), "without_labels": without_label or ()}
    if how["delimiter"] in ("tab", r"\t"):
        how["delimiter"] = "\t"
    if "-" in paths:
        typed_input()
    with Reporter(call.repo, as_json=call.as_json, draft=call.draft) as reporter:
        how |= {"quoting": not no_quoting, "progress": reporter.progress}
        try:
            for loaded in load_each(call.repo, paths, **how):
                reporter.show(loaded)
        except RowsRejected as error:
            raise refusal(error) from None
        except KeyboardInterrupt:
            if not how["dry_run"]:
                remark("Interrupted. What was committed stays; the same command finishes the load.")
            raise


def _columns(pairs: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in pairs:
        name, _, column = (part.strip() for part in pair.partition("="))
        if not name or not column or name in columns:
            raise typer.BadParameter(
                "give each name once, as in subject=Company.", param_hint="--column"
            )
        columns[name] = column
    return columns
