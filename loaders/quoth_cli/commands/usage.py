"""quoth usage"""

from itertools import islice
from typing import Annotated, Literal

import typer

from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit
from quoth_cli.render import count, say
from quoth_cli.render_usage import (
    print_entries,
    print_lineage,
    print_summary,
    print_tallies,
    print_uses,
)

app = typer.Typer(help="Record and show what was retrieved, what it informed, and how that went.")

_READABLE = 10

_ENTRIES = {"claims": "ID"}

Listing = Literal["most-used", "load-bearing", "validated", "misleading", "never-consulted"]


@app.command()
@command_for("record_retrieval", arguments=_ENTRIES)
def retrieved(call: Invocation) -> None:
    """Report a search made by another engine, and what it returned, best first.

    Example: `quoth usage retrieved "expired cert" 4f2a91 --source PM-2117 --engine grep`
    """
    made = call()
    call.tell(made, f"Recorded a retrieval of {count(len(made.returned), 'entry', 'entries')}.")


@app.command()
@command_for("record_use", arguments=_ENTRIES)
def used(call: Invocation) -> None:
    """Record that claims or sources informed a piece of work. Repeating it is harmless.

    Example: `quoth usage used 'org/repo#14' 4f2a91 --source PM-2117 --document design.md`
    """
    _require_entries(call)
    call.show(call(), print_uses)


@app.command()
@command_for("withdraw_use", arguments=_ENTRIES)
def withdraw(call: Invocation) -> None:
    """Take back a use that was recorded by mistake, with its outcome. The past still shows it.

    Example: `quoth usage withdraw 'org/repo#14' 4f2a91`
    """
    _require_entries(call)
    uses = call()
    if not call.as_json:
        say(f"Withdrew {count(len(uses), 'use')}:")
    call.show(uses, print_uses)


@app.command()
@command_for("record_outcome", arguments=_ENTRIES)
def outcome(call: Invocation) -> None:
    """Record how work turned out, for all that it used or for the entries given.

    A later outcome for the same use corrects the earlier one.

    Example: `quoth usage outcome 'org/repo#14' success --note "no repeat in 30 days"`
    """
    call.show(call(), print_uses)


@app.command()
@command_for("lineage", arguments={"claim": "ID"})
def show(
    call: Invocation,
    listing: Annotated[Listing | None, typer.Option("--list", help="One list, in full.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"Rows in each list. Default: {_READABLE} in the summary, and otherwise all.",
        ),
    ] = None,
) -> None:
    """Show the lineage of a claim, a source or a piece of work; with none, the whole graph's usage.

    Example: `quoth usage show --work 'org/repo#14'`
    """
    asked = call.chosen("claim", "source", "work") + bool(listing)
    if asked > 1:
        raise typer.BadParameter("Give at most one of ID, --source, --work and --list.")
    if listing:
        if not _list(call, listing, limit) and not call.as_json:
            say("No entry is on this list.")
    elif asked:
        lineage = call(limit=limit)
        emit(lineage) if call.as_json else print_lineage(lineage)
    else:
        summary = call.snapshot.usage_summary(limit=limit or _READABLE)
        emit(summary) if call.as_json else print_summary(summary)


def _require_entries(call: Invocation) -> None:
    if not call.given["claims"] and not call.given["sources"]:
        raise typer.BadParameter("Give the id of a claim, or --source.")


def _list(call: Invocation, listing: Listing, limit: int | None) -> bool:
    then = call.snapshot
    if listing == "never-consulted":
        entries = islice(then.never_consulted(), limit)
        return call.show(entries, print_entries)
    # No list of used entries is longer than this, while those never consulted may be millions.
    summary = then.usage_summary(limit=limit or then.usage_summary(limit=0).totals.entries_used)
    return call.show(getattr(summary, listing.replace("-", "_")), print_tallies)
