"""`quoth draft`."""

import shlex
from typing import Annotated

import typer

from quoth.drafts import Draft
from quoth_cli.declared import Invocation, command_for
from quoth_cli.draft_review import markdown, print_review
from quoth_cli.output import document, emit, when
from quoth_cli.render import clip, print_table

app = typer.Typer(help="Review, approve and reject the changes that were written with `--draft`.")


@app.command("list")
@command_for("list_drafts")
def list_(call: Invocation) -> None:
    """List the open drafts.

    Example: `quoth draft list`
    """
    call.show(call(), _print, none="No drafts are open. A write with `--draft NAME` opens one.")


@app.command()
@command_for("show_draft")
def show(
    call: Invocation,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print it in Markdown, for a pull request.")
    ] = False,
) -> None:
    """Review a draft: failed checks, changed answers and beliefs. Exits 1 if it cannot be approved.

    Example: `quoth draft show new-prompt`
    """
    if as_markdown and call.as_json:
        raise typer.BadParameter("give it or --json, and not both.", param_hint="--markdown")
    review = call.watched("Building a view")
    if call.as_json:
        emit(review)
    elif as_markdown:
        document(markdown(review, call.given["offset"]))
    else:
        print_review(review, call.given["offset"])
    if not review.approvable:
        raise typer.Exit(1)


@app.command()
@command_for("approve_draft", without=["run"])
def approve(call: Invocation) -> None:
    """Apply a draft to the graph, exactly as it stands. If this is cut short, run it again.

    Example: `quoth draft approve new-prompt --revision 5d41402abc4b`
    """
    done = call()
    said = f"Approved draft {done.name} in commit {done.commit}: {_counts(done)}."
    call.tell(done, f"{said} To undo: quoth revert --run {shlex.quote(done.run)}")


@app.command()
@command_for("reject_draft", without=["run"])
def reject(call: Invocation) -> None:
    """Throw a draft away. The graph keeps only a note of that.

    Example: `quoth draft reject new-prompt --reason "It invents owners"`
    """
    done = call()
    call.tell(done, f"Rejected draft {done.name}. None of its changes reached the graph.")


@app.command("leave-out")
@command_for("leave_out", without=["run"])
def leave_out(call: Invocation) -> None:
    """Take changes out of a draft, with what rests on them. Later loads suppress those rows.

    Example: `quoth draft leave-out new-prompt 3f2a91 77c0de`
    """
    left = call()
    call.tell(left, f"Draft {left.name} is at revision {left.revision}: {_counts(left)}.")


def _counts(draft: Draft) -> str:
    return (
        f"{draft.created:,} created, {draft.superseded:,} superseded, {draft.retracted:,} retracted"
    )


def _print(drafts: list[Draft]) -> None:
    rows = (
        [
            each.name,
            each.revision,
            each.status,
            *(f"{number:,}" for number in (each.created, each.superseded, each.retracted)),
            when(each.written_at),
            clip(", ".join(each.writers), 40),
            clip(each.agent, 40),
        ]
        for each in drafts
    )
    counts = ["Created", "Superseded", "Retracted"]
    print_table(["Name", "Revision", "Status", *counts, "Written", "Writers", "Closed by"], rows)
