"""`quoth demo`."""

import shlex
from typing import Annotated

import typer

import quoth
from quoth import Repository
from quoth_cli.demo_data import CAUSE, GRAPH, SERVICE, demo_graph, fill
from quoth_cli.output import console, short
from quoth_cli.render import say


def command(
    context: typer.Context,
    graph: Annotated[str, typer.Option(metavar="NAME", help="The graph to make.")] = GRAPH,
) -> None:
    """Load a small example into a graph of its own, and walk through it.

    Run again, it starts afresh. It never changes a graph that you have made or written to.

    Example: `quoth demo`
    """
    with quoth.connect(graph=graph) as connection, demo_graph(connection, graph) as repo:
        if repo.graph != graph:
            _tell(f"Graph {graph} is in use, so it is left alone.")
        _story(context, repo)


def _story(context: typer.Context, repo: Repository) -> None:
    def line(*words: str) -> list[str]:
        return [*words, "--graph", repo.graph]

    def run(text: str, *words: str) -> None:
        say()
        _tell(text)
        say()
        say("$ quoth", shlex.join(line(*words)), style="bold green")
        context.find_root().command.main(line(*words), "quoth", standalone_mode=False)

    first = fill(repo)
    v1, causes = short(first.id), ("claims", "--subject", SERVICE, "--predicate", "caused-by")
    _tell(f"Graph {repo.graph} now holds a small invented example. The commands below are real.")
    run(
        "1. An extractor read postmortem PM-2117 under schema v1. Its claim carries a receipt.",
        *("show", v1),
    )
    run(
        "2. Schema v2 requires a confidence, and a later run finds 0.9. The old claim is not "
        "patched: a new one supersedes it.",
        *("supersede", v1, "--set", "confidence=0.9", "--run", "extraction-029", "--schema", "v2"),
    )
    v2 = short(repo.now().get(first.id).superseded_by or "")
    run("3. This is what is believed now.", *causes)
    run(
        "4. The past has not moved. As of March 2025, it is still v1, with no confidence.",
        *(*causes, "--as-of", "2025-03-31"),
    )
    run("5. A claim may stay on v1 for ever. `stale` only lists it.", "stale")
    run(
        "6. Suppose that v2 was wrong. A revert brings v1's content back, by appending.",
        *("revert", v2, "--run", "review-7", "--reason", "The score was a guess"),
    )
    run("7. Every version remains, each with its receipt.", "history", v1)
    say()
    _tell("Try next:")
    for words in (
        ("entity", SERVICE, "--history"),
        ("paths", "storefront", CAUSE),
        ("conflicts",),
        ("log",),
        ("browser",),
    ):
        say("quoth", shlex.join(line(*words)), indent=2)
    _tell("See all of it in Studio, in your web browser:")
    say("quoth", shlex.join(line("serve")), indent=2)
    _tell("Then load a file of your own: `quoth load --help`.")


def _tell(text: str) -> None:
    console().print(text, style="bold", width=min(console().width, 100))
