"""`quoth alias`."""

import shlex
from typing import Annotated

import typer

from quoth import InvalidInput, Snapshot
from quoth.beliefs import Alias, Suggestion
from quoth.beliefs.nearest import is_mentioned, near_names
from quoth.format.encoding import shown
from quoth_cli import options
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import remark, when
from quoth_cli.receipt import AgentFlag, ReasonFlag, RunFlag, in_run
from quoth_cli.render import clip, count, print_table, say

app = typer.Typer(help="Say that two names mean one thing. No claim is changed.")

_SUGGESTED = 20


@app.command()
@command_for("add_alias", without=["replace"])
def add(call: Invocation) -> None:
    """Say that a name means another, in claims past and future.

    Example: `quoth alias add "ridley scott" "Ridley Scott"`
    """
    alias, now = call(), call.repo.now()
    end = now.canonical(alias.name, alias.source)
    onward = f", which means {shown(end)}" if end != alias.canonical else ""
    call.tell(alias, f"{_meaning(alias, 'now means')}{onward}.")
    _warn_if_unused(now, alias.name, alias.source)


@app.command()
@command_for("remove_alias")
def remove(call: Invocation) -> None:
    """Withdraw the alias of a name. What was believed in the past stays as it was.

    Example: `quoth alias remove "ridley scott"`
    """
    alias = call()
    call.tell(alias, f"{_meaning(alias, 'no longer means')}.")


@app.command("list")
@command_for("aliases", without=["after", "limit"])
def list_(call: Invocation) -> None:
    """List the aliases that stand, oldest first.

    Example: `quoth alias list`
    """
    none = f"No aliases as of commit {call.snapshot.commit}. `quoth alias suggest` finds some."
    call.show(call(), _print, none=none)


@app.command()
@command_for("add_aliases", without=["pairs"])
def load(
    call: Invocation,
    path: Annotated[str, typer.Argument(metavar="FILE", help="Two columns: name and canonical.")],
    no_header: Annotated[
        bool, typer.Option("--no-header", help="The first row is an alias, too.")
    ] = False,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="Such as cp1252.")] = "utf-8",
) -> None:
    """Add the aliases in a CSV, TSV, Excel or JSON file, in one commit: all or none.

    Example: `quoth alias load names.csv`
    """
    from quoth_loaders.aliases import read_aliases
    from quoth_loaders.options import Options

    table = read_aliases(path, Options(encoding=encoding, header=0 if no_header else None))
    before = call.snapshot
    if not (table.headed or no_header or is_mentioned(before, table.pairs[0])):
        raise InvalidInput(
            f"{path} starts with {' and '.join(map(shown, table.pairs[0]))}, which no claim "
            'uses. If that is a header, write it as "name" and "canonical". If it is an '
            "alias, add --no-header. Nothing was written."
        )
    aliases = call(pairs=table.pairs)
    added = [alias for alias in aliases if alias.commit > before.commit]
    known = f"; {len(aliases) - len(added):,} stood already" if len(added) < len(aliases) else ""
    said = f"Added {count(len(added), 'alias', 'aliases')}{known}.{_undo(added)}"
    call.show(aliases, lambda _: say(said))


@app.command()
@command_for("suggest_aliases")
def suggest(
    call: Invocation,
    limit: options.Limit = None,
    apply: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="Add an alias for every pair that scores so much."),
    ] = None,
    run: RunFlag = None,
    agent: AgentFlag = None,
    reason: ReasonFlag = None,
) -> None:
    """List the names that may mean one thing, best first, with the evidence.

    A score of 1 means that they differ only in case, accents, spacing or punctuation.

    Example: `quoth alias suggest --limit 50`
    """
    if apply is None:
        found = call(limit=limit if call.as_json else limit or _SUGGESTED)
        score, commit = call.given["min_score"], call.snapshot.commit
        none = f"No pair of names scores {score} or more, as of commit {commit}."
        call.show(found, _print_suggestions, none=none)
        return
    if call.scope["as_of"] or limit:
        raise typer.BadParameter("it goes with no --as-of or --limit.", param_hint="--apply")
    with in_run(call.repo, run, agent or None):
        added = call.repo.apply_suggestions(apply, agent=agent or None, reason=reason)
    call.show(added, lambda all: _print(all[:_SUGGESTED]))
    if not call.as_json:
        say(f"Added {count(len(added), 'alias', 'aliases')}.{_undo(added)}")


@app.command()
@command_for("distinguish")
def distinguish(call: Invocation) -> None:
    """Remember that two names mean different things, so that they are not suggested again.

    Example: `quoth alias distinguish Alien Aliens`
    """
    name, other = shown(call.given["name"]), shown(call.given["other"])
    call.tell(call(), f"{name} and {other} are different, and will not be suggested.")


def _meaning(alias: Alias, verb: str) -> str:
    where = f"In {shown(alias.source)}, " if alias.source else ""
    return f"{where}{shown(alias.name)} {verb} {shown(alias.canonical)}"


def _undo(added: list[Alias]) -> str:
    return f" To undo: quoth revert --run {shlex.quote(added[0].run)}" if added else ""


def _print_suggestions(found: list[Suggestion]) -> None:
    rows = ((f"{s.score:.2f}", *map(shown, s.names), " ".join(s.evidence)) for s in found)
    print_table(["Score", "Name", "Canonical", "Evidence"], rows)
    remark("Accept one with `quoth alias add`, or reject it with `quoth alias distinguish`.")


def _print(aliases: list[Alias]) -> None:
    rows = (
        [
            *(clip(text, 60) for text in (each.name, each.canonical, each.source, each.agent)),
            when(each.recorded_at),
            clip(each.reason, 60),
        ]
        for each in aliases
    )
    print_table(["Name", "Canonical", "Only in", "Agent", "Recorded", "Reason"], rows)


def _warn_if_unused(snapshot: Snapshot, name: str, source: str | None) -> None:
    """An alias may be given before its name is used, but more often the name is mistyped."""
    if not is_mentioned(snapshot, [name]):
        near = near_names(snapshot, name)
        remark(
            f"No claim uses {shown(name)} yet." + (f" Near it: {shown(near[0])}." if near else "")
        )
    if source and not any(snapshot.claims(source=source, kind=None, status=None, limit=1)):
        remark(f"No claim is from the source {shown(source)} yet.")
