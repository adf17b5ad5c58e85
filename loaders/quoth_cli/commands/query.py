"""`quoth query`."""

import json
import sys
from typing import Annotated, Any

import typer

import quoth
from quoth import views
from quoth.model import limits
from quoth.model.times import parse_valid_at
from quoth_cli import hints, options
from quoth_cli.answers import print_answer
from quoth_cli.content import json_or_text
from quoth_cli.output import document, emit, plain, remark
from quoth_cli.progress import progress_bar


def command(
    cypher: Annotated[
        str | None,
        typer.Argument(
            metavar="CYPHER",
            help="The question, or `-` for standard input. With none, says what can be asked.",
        ),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A parameter, as JSON or as text. It repeats."),
    ] = None,
    why: Annotated[bool, typer.Option("--why", help="Give the claims behind each row.")] = False,
    as_of: options.AsOf = None,
    valid_at: options.Moment = None,
    kind: options.Kinds = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="An answer with more rows is an error.")
    ] = limits.ROWS,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long the question may run.")
    ] = limits.SECONDS,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Make no commit. No question does.")
    ] = False,
    graph: options.Graph = None,
    as_json: options.Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")] = False,
) -> None:
    """Ask a question in Cypher, of what is believed now or was at any moment.

    Example: `quoth query 'MATCH (p:Person)-[:DIRECTED]->(m) RETURN p.name, m.title' --why`
    """
    if as_csv and (as_json or cypher is None):
        raise typer.BadParameter("it needs a question, and no --json.", param_hint="--csv")
    params = dict(map(_parameter, param or ()))
    if cypher == "-":
        hints.typed_input()
        cypher = sys.stdin.read(limits.QUESTION + 1).removeprefix("\ufeff")
    with quoth.connect(graph=graph) as repo:
        snapshot = options.pin(repo, as_of)
        with progress_bar("Building a view") as progress:
            seen: dict[str, Any] = {
                "valid_at": parse_valid_at(valid_at),
                "kind": options.choices(kind, "fact"),
                "read_only": read_only,
                "progress": progress,
            }
            found = (
                views.describe(snapshot, **seen)
                if cypher is None
                else views.query(
                    snapshot, cypher, params, why=why, limit=limit, timeout=timeout, **seen
                )
            )
        if isinstance(found, views.Description):
            emit(found) if as_json else print(plain(str(found), lines=True))
        elif as_json:
            for line in found.lines():
                emit(line)
        elif as_csv:
            text = found.to_csv()
            document(plain(text, lines=True) if sys.stdout.isatty() else text)
        else:
            print_answer(found)
        if snapshot.commit and isinstance(found, views.Answer):
            for hint in found.hints:
                remark(hint)
        if not snapshot.commit and repo.now().commit:
            remark("Nothing had been recorded by then. `quoth log` gives the time of each commit.")


def _parameter(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not equals or not (name := name.strip().removeprefix("$")):
        raise typer.BadParameter(
            f"{json.dumps(pair)} is not NAME=VALUE, as in title=Alien.", param_hint="--param"
        )
    return name, json_or_text(text)
