"""`quoth load`."""

from typing import Annotated, Any

import typer

import quoth
from quoth import RowsRejected
from quoth.model.times import parse_time
from quoth_cli.hints import typed_input
from quoth_cli.load_report import Reporter, refusal
from quoth_cli.options import Graph, Json
from quoth_cli.output import remark
from quoth_loaders import load_each

_RECEIPT = "Receipt, for what the file leaves out"
_GIT = "Git history"
_LAYOUT = "Tables and claim lists"


def _option(metavar: str, help: str, panel: str | None = None, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


def _flag(name: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(name, help=help, rich_help_panel=panel, show_default=False)


def command(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="Files or folders, or `-` for standard input."),
    ],
    format: Annotated[
        str | None, _option("NAME", "The format, where quoth cannot tell.", None, "--format")
    ] = None,
    git: Annotated[
        bool, _flag("--git", "Load every committed version, with its date.", _GIT)
    ] = False,
    start_at: Annotated[
        str | None, _option("COMMIT", "Leave out the versions before this commit.", _GIT)
    ] = None,
    skip_commit: Annotated[
        list[str] | None, _option("COMMIT", "Leave out this commit's version. Repeatable.", _GIT)
    ] = None,
    at: Annotated[
        str | None, _option("TIME", "Record the load as of a past time.", None, "--at")
    ] = None,
    complete: Annotated[
        bool | None,
        _flag("--complete/--partial", "Retract what the file lacks, or not. Tables are complete."),
    ] = None,
    max_retract: Annotated[
        str | None,
        _option(
            "N", "Refuse to retract more claims than this: a number, or a share such as `10%`."
        ),
    ] = None,
    dry_run: Annotated[bool, _flag("--dry-run", "Show the changes, and write nothing.")] = False,
    skip_bad: Annotated[bool, _flag("--skip-bad", "Load the good rows, and list the bad.")] = False,
    encoding: Annotated[str, _option("NAME", "Such as cp1252 or utf-16.")] = "utf-8",
    source: Annotated[
        str | None, _option("NAME", "The source. Default: the file's name.", _RECEIPT, "--source")
    ] = None,
    run: Annotated[
        str | None, _option("ID", "The run. Default: this load.", _RECEIPT, "--run")
    ] = None,
    schema: Annotated[
        str | None,
        _option("VERSION", "The schema version. One not yet defined is inferred.", _RECEIPT),
    ] = None,
    extractor: Annotated[
        str | None, _option("NAME", "What made the claims. It ends only its own.", _RECEIPT)
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Who is responsible. Default: QUOTH_AGENT.",
            envvar="QUOTH_AGENT",
            show_envvar=False,
            rich_help_panel=_RECEIPT,
        ),
    ] = None,
    key: Annotated[
        list[str] | None,
        _option("COLUMN", "Read a table with this key. Repeat for several columns.", _LAYOUT),
    ] = None,
    type: Annotated[
        str | None,
        _option("NAME", "What a table's rows are, such as Customer.", _LAYOUT, "--type"),
    ] = None,
    join: Annotated[
        bool, _flag("--join", "Rows are the same things as other tables' with their keys.", _LAYOUT)
    ] = False,
    entity: Annotated[
        list[str] | None,
        _option("COLUMN[=TYPE]", "A table's column that names entities.", _LAYOUT),
    ] = None,
    text: Annotated[
        list[str] | None, _option("COLUMN", "Keep a column as text, whatever it holds.", _LAYOUT)
    ] = None,
    separate: Annotated[
        bool, _flag("--separate", "Each table is a source of its own.", _LAYOUT)
    ] = False,
    column: Annotated[
        list[str] | None,
        _option("NAME=COLUMN", "Which column is the subject, a field, and so on.", _LAYOUT),
    ] = None,
    ignore: Annotated[list[str] | None, _option("COLUMN", "Leave a column out.", _LAYOUT)] = None,
    records: Annotated[
        str | None, _option("KEY", "The JSON list or object that holds the records.", _LAYOUT)
    ] = None,
    flatten: Annotated[
        bool, _flag("--flatten", "Make a column of each value in a nested object.", _LAYOUT)
    ] = False,
    sheet: Annotated[str | None, _option("NAME", "The sheet of a workbook.", _LAYOUT)] = None,
    header: Annotated[
        int | None, _option("LINE", "The header's line, or 0 to number the columns.", _LAYOUT)
    ] = None,
    delimiter: Annotated[
        str | None, _option("CHARACTER", "What separates cells, or `tab`.", _LAYOUT)
    ] = None,
    no_quoting: Annotated[
        bool, _flag("--no-quoting", "Quotation marks are ordinary text.", _LAYOUT)
    ] = False,
    unwrap: Annotated[
        str | None, _option("REGEX", "Keep only the group, in cells that match.", _LAYOUT)
    ] = None,
    decimal: Annotated[
        str | None, _option("MARK", "The decimal mark: `.` or `,`.", _LAYOUT)
    ] = None,
    date_format: Annotated[
        str | None, _option("FORMAT", "How dates are written, such as `%d/%m/%Y`.", _LAYOUT)
    ] = None,
    graph: Graph = None,
    as_json: Json = False,
) -> None:
    """Load claim lists, tables and other files. Each is checked whole before it is written.

    Loading a file again changes no claim, and finishes a load that was interrupted.

    Example: `quoth load extracted.jsonl --run nightly-7`

    Example: `quoth load prices.csv --key sku --git`
    """
    columns = _columns(column or [])
    moment = None if at is None else parse_time(at)
    if "-" in paths:
        typed_input()
    with quoth.connect(graph=graph) as repo, Reporter(repo, as_json=as_json) as reporter:
        loads = load_each(
            repo,
            paths,
            at=moment,
            git=git,
            start_at=start_at,
            skip_commits=skip_commit or (),
            complete=complete,
            separate=separate,
            max_retract=max_retract,
            dry_run=dry_run,
            skip_bad=skip_bad,
            progress=reporter.progress,
            format=format,
            source=source,
            run=run,
            schema_version=schema,
            extractor=extractor,
            agent=agent,
            encoding=encoding,
            key=key or (),
            type=type,
            join=join,
            entities=entity or (),
            text=text or (),
            columns=columns,
            ignore=ignore or (),
            records=records,
            flatten=flatten,
            sheet=sheet,
            header=header,
            delimiter="\t" if delimiter in ("tab", r"\t") else delimiter,
            quoting=not no_quoting,
            unwrap=unwrap,
            decimal=decimal,
            date_format=date_format,
        )
        try:
            for loaded in loads:
                reporter.show(loaded)
        except RowsRejected as error:
            raise refusal(error) from None
        except KeyboardInterrupt:
            if not dry_run:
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
