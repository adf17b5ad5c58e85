"""`quoth query`."""

import json
import sys
from typing import Annotated, Any

import typer

from quoth import views
from quoth.model import limits
from quoth_cli import hints
from quoth_cli.answers import print_answer
from quoth_cli.content import json_or_text
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import document, emit, plain, remark
from quoth_cli.progress import progress_bar


@command_for("query", without=["params"])
def command(
    call: Invocation,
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
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Changes nothing, since no question makes a commit.")
    ] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")] = False,
) -> None:
    """Ask a question in Cypher, of what is believed now or was at any moment.

    Example: `quoth query 'MATCH (p:Person)-[:DIRECTED]->(m) RETURN p.name, m.title' --why`
    """
    if as_csv and (call.as_json or cypher is None):
        raise typer.BadParameter("it needs a question, and no --json.", param_hint="--csv")
    if cypher is None and call.chosen("since"):
        raise typer.BadParameter("it needs a question.", param_hint="--since")
    params = dict(map(_parameter, param or ()))
    if cypher == "-":
        hints.typed_input()
        sys.stdin.reconfigure(encoding="utf-8-sig")  # type: ignore[union-attr]
        cypher = sys.stdin.read(limits.QUESTION + 1)
    if cypher is None:
        seen = {name: call.given[name] for name in ("valid_at", "kind")}
        with progress_bar("Building a view") as progress:
            described = call.snapshot.describe(**seen, progress=progress)
        emit(described) if call.as_json else print(plain(str(described), lines=True))
    else:
        _print(call, call.watched("Building a view", cypher=cypher, params=params), as_csv)
    if not call.snapshot.commit and call.repo.now().commit:
        remark("Nothing had been recorded by then. `quoth log` gives the time of each commit.")


def _print(call: Invocation, answer: views.Answer, as_csv: bool) -> None:
    if call.as_json:
        for line in answer.lines():
            emit(line)
    elif as_csv:
        text = answer.to_csv()
        document(plain(text, lines=True) if sys.stdout.isatty() else text)
    else:
        print_answer(answer)
    for hint in answer.hints if call.snapshot.commit else ():
        remark(hint)


def _parameter(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not equals or not (name := name.strip().removeprefix("$")):
        raise typer.BadParameter(
            f"{json.dumps(pair)} is not NAME=VALUE, as in title=Alien.", param_hint="--param"
        )
    return name, json_or_text(text)
