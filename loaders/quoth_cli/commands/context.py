"""quoth context"""

from typing import Annotated

import typer

from quoth.model.times import parse_as_of
from quoth_cli.declared import Invocation, command_for
from quoth_cli.hints import other_graphs
from quoth_cli.output import document, emit, remark


@command_for("context", without=["question", "budget", "record"])
def command(
    call: Invocation,
    words: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain words.")],
    budget: Annotated[
        int, typer.Option(metavar="TOKENS", help="The most text, counting three bytes as a token.")
    ] = 2000,
    no_record: Annotated[
        bool, typer.Option("--no-record", help="Do not record this as a retrieval.")
    ] = False,
) -> None:
    """Print the believed facts and the passages that bear on a question, cited, for a prompt.

    Example: `quoth context "Who manages the team that owns checkout?"`
    """
    from quoth.context import context

    as_of = call.scope["as_of"]
    # Given the repository, it also records the retrieval.
    found = context(
        call.repo,
        " ".join(words),
        budget,
        as_of=None if as_of is None else parse_as_of(as_of),
        record=False if no_record else None,
        **call.given,
    )
    emit(found) if call.as_json else document(found.text)
    for warning in found.warnings:
        remark(warning)
    if not found.commit:
        other_graphs(call.repo)
