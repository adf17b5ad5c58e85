"""`quoth demo`."""

import shlex
from functools import partial
from typing import Annotated

import typer

import quoth
from quoth_cli.demo_data import GRAPH, SERVICE, demo_graph, fill, leave_a_draft, read_again
from quoth_cli.output import console
from quoth_cli.render import say

_DAY = "2025-03-31"
_QUESTION = f"""
  MATCH (team)<-[:`owned-by`]-({{name: "{SERVICE}"}})-[:`caused-by`]->(cause)
  RETURN cause.name AS cause, team.name AS owner"""
_THEN = (
    f"1. What broke {SERVICE}, and who owned it? Ask in Cypher, as of a past day. "
    "Under each row are the claims behind it, with their sources and quotes."
)
_NOW = (
    "2. Ask the same today. The table has a new owner, and a second reading of the "
    "postmortem has added a confidence. Neither overwrote what was known in March."
)


def command(
    context: typer.Context,
    graph: Annotated[str, typer.Option(metavar="NAME", help="The graph to make.")] = GRAPH,
) -> None:
    """Load a small example into a graph of its own, and ask it a question.

    Run again, it starts afresh. It never changes a graph that you have made or written to.

    Example: `quoth demo`
    """
    with quoth.connect(graph=graph) as connection, demo_graph(connection, graph) as repo:
        if repo.graph != graph:
            _tell(f"Graph {graph} is in use, so it is left alone.")
        _tell(
            f"Filling graph {repo.graph} with an invented shop: each version of its table of "
            "services, and what was read from its postmortems and other documents."
        )
        # A server that has just started is slow, so each answer comes as soon as it can be given.
        ask = partial(_ask, context, repo.graph)
        read_again(repo, fill(repo, partial(ask, _THEN, "--as-of", _DAY)))
        ask(_NOW)
        leave_a_draft(repo)
    say()
    _tell("To explore all of this, and review a draft that waits, in your web browser:")
    say("quoth", shlex.join(["serve", "--graph", repo.graph]), indent=2)
    _tell("For files of your own, see `quoth load --help` and `quoth extract --help`.")


def _ask(context: typer.Context, graph: str, text: str, *flags: str) -> None:
    words = ["query", "--graph", graph, *flags, "--why", _QUESTION]
    say()
    _tell(text)
    for line in f"$ quoth {shlex.join(words)}".splitlines():
        say(line, style="bold green")
    context.find_root().command.main(words, "quoth", standalone_mode=False)


def _tell(text: str) -> None:
    console().print(text, style="bold", width=min(console().width, 100))
