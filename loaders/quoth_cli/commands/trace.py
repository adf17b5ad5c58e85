"""`quoth trace`: runs as a tree."""

from collections import defaultdict
from typing import Annotated

import typer

import quoth
from quoth import Busy, NotFound, QuothError, Snapshot
from quoth_cli.options import AsOf, Graph, Json, pin
from quoth_cli.output import emit, plain, remark

_LISTED = 20
_CLAIMS_OF_A_STEP = 20
_PATIENCE = 0.5
"""Seconds to wait for the graph's lock, to record dead runs."""


def command(
    run: Annotated[
        str | None,
        typer.Argument(metavar="RUN", help="A run to draw, or a claim to climb from."),
    ] = None,
    depth: Annotated[int | None, typer.Option(min=0, help="Draw only this many levels.")] = None,
    claims: Annotated[
        bool, typer.Option("--claims", help="Show the claims that each step changed.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record", help="Give the run's own record, and not its tree.")
    ] = False,
    agents: Annotated[
        bool, typer.Option("--agents", help="Count what each agent did, in RUN or in the graph.")
    ] = False,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="List this agent's runs, at any depth.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help=f"List this many runs. Default: {_LISTED}.")
    ] = None,
    interrupt: Annotated[
        bool,
        typer.Option("--interrupt", help="Record RUN as interrupted, when its machine is gone."),
    ] = False,
    as_of: AsOf = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Draw a run and its steps, climb from a claim to its request, or list runs.

    With no RUN, lists the root runs, newest first. Unless --as-of is given, it first records as
    interrupted any run whose process on this machine has died.

    Example: `quoth trace refund-1042 --claims`
    """
    from quoth import trace

    if run is None and (claims or record or interrupt or depth is not None):
        raise typer.BadParameter("--claims, --depth, --record and --interrupt need a RUN.")
    if (run is not None or agents) and (agent is not None or limit):
        raise typer.BadParameter("--agent and --limit are for the list of runs. Give them alone.")
    if claims + record + agents > 1:
        raise typer.BadParameter("Choose one of --claims, --record and --agents.")
    if interrupt and as_of:
        raise typer.BadParameter("--interrupt writes, so it cannot take --as-of.")
    if as_of is None:
        _reap(graph)
    with quoth.connect(graph=graph) as repo:
        if interrupt and run is not None:
            trace.interrupt(repo, run)
        snapshot = pin(repo, as_of)
        if agents:
            _agents(snapshot, run, json)
        elif run is None:
            _list(snapshot, agent, limit, json)
        elif record:
            _record(snapshot, run, json)
        else:
            _tree(snapshot, run, depth, claims, json)


def _reap(graph: str | None) -> None:
    """Record dead runs if that is easy. A busy graph, or one that is read-only, still answers."""
    from quoth.trace import reap

    with quoth.connect(graph=graph, timeout=_PATIENCE) as repo:
        try:
            if dead := reap(repo):
                remark(f"Recorded as interrupted, since the process died: {', '.join(dead)}")
        except QuothError as error:
            why = "is busy" if isinstance(error, Busy) else "cannot be written"
            remark(f"The graph {why}, so a run whose process has died may show as running.")


def _list(snapshot: Snapshot, agent: str | None, limit: int | None, json: bool) -> None:
    from quoth import trace

    if json:
        for step in trace.list_runs(snapshot, roots=agent is None, agent=agent, limit=limit):
            emit(step)
        return
    from quoth_cli.render_runs import print_runs

    limit = limit or _LISTED
    steps = list(trace.list_runs(snapshot, roots=agent is None, agent=agent, limit=limit + 1))
    print_runs(steps[:limit])
    if len(steps) > limit:
        remark("There are older runs. Raise --limit to see them.")
    elif not steps:
        remark(f"Graph {snapshot.graph} has no runs{f' by {agent}' if agent else ''}.")


def _agents(snapshot: Snapshot, run: str | None, json: bool) -> None:
    from quoth import trace
    from quoth_cli.render_runs import print_agents

    found = trace.attribution(snapshot, run)
    if json:
        for each in found:
            emit(each)
    elif found:
        print_agents(found)
    else:
        remark("No claim was attested or retracted.")


def _record(snapshot: Snapshot, run: str, json: bool) -> None:
    from quoth import trace
    from quoth_cli.render_runs import print_record, print_tree

    record = trace.get_run(snapshot, run)
    if json:
        emit(record)
        return
    print_tree([record])
    print_record(record)
    for call in record.calls:
        print(f"\n{plain(call.name)}\n{plain(call.text, lines=True)}")


def _tree(snapshot: Snapshot, run: str, depth: int | None, claims: bool, json: bool) -> None:
    from rich.text import Text

    from quoth import trace
    from quoth_cli.render_runs import change_lines, print_record, print_tree

    try:
        steps = trace.tree(snapshot, run, depth=depth)
    except NotFound as missing:
        try:
            return _climb(snapshot, run, json)
        except NotFound:
            raise missing from None
    made: dict[str, list[trace.RunChange]] = defaultdict(list)
    cut = set()
    for change in trace.changes(snapshot, run) if claims else ():
        if json or len(made[change.receipt.run]) < _CLAIMS_OF_A_STEP:
            made[change.receipt.run].append(change)
        else:
            cut.add(change.receipt.run)
    if json:
        for step in steps:
            emit({**dict(step), "changes": made[step.id]} if claims else step)
        return None
    notes = {id: list(change_lines(some)) for id, some in made.items()}
    for id in cut:
        notes[id].append(Text("and more: `quoth diff --run` shows all", "dim"))
    print_tree(steps, notes)
    return print_record(trace.get_run(snapshot, run))


def _climb(snapshot: Snapshot, claim: str, json: bool) -> None:
    from quoth import trace
    from quoth_cli.render import claim_line, clip, print_pairs
    from quoth_cli.render_runs import print_tree

    climb = trace.climb(snapshot, claim)
    if json:
        emit(climb)
        return
    print_pairs([("Request", clip(climb.request, 2_000))])
    print_tree(climb.steps, {climb.steps[-1].id: [claim_line(climb.claim, receipt=True)]})
