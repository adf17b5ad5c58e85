"""Throwaway graphs, whose coming and going is recorded in the graph that they were made for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from quoth.format.encoding import random_hex
from quoth.ledger import (
    SCRATCH,
    AnyRepository,
    Describe,
    Note,
    Operation,
    create_graph,
    drop_graph,
    enclosing,
    ended,
    new_run_id,
    system_receipt,
    writer_of,
)
from quoth.model.errors import NotFound
from quoth.model.run import SYSTEM_AGENT, Run

CREATED, REMOVED = "scratch-created", "scratch-removed"


@contextmanager
def scratch(
    repo: AnyRepository, *, run: str | None = None, agent: str | None = None
) -> Iterator[AnyRepository]:
    """An empty graph for the length of a block. Writes to it need no receipt.

    Nothing in it shows in `repo`, which records only that it was created and removed: by the run
    and agent given, else by the enclosing ones, else by a run of quoth's own.
    """
    writer, around = writer_of(repo), enclosing(repo.graph)
    name = f"{SCRATCH}{repo.graph.removeprefix(SCRATCH)[:100]}.{random_hex(12)}"
    if around:
        run, agent = run or around.run, agent or around.agent
    owner = Run(id=run or new_run_id("scratch"), agent=agent or (None if run else SYSTEM_AGENT))
    by = system_receipt("quoth/graph/1", owner.id, owner.agent)
    opening: list[Operation] = [Note(by, name, CREATED, mode="event", runs=[owner.id])]
    if run is None:
        start = {"name": "scratch graph", "started_at": datetime.now(UTC)}
        opening.insert(0, Describe(owner.model_copy(update=start)))

    def remove(error: BaseException | None) -> None:
        with suppress(NotFound):
            drop_graph(repo, name)
        closing: list[Operation] = [Note(by, name, REMOVED, mode="event", runs=[owner.id])]
        writer.write(closing if run else [*closing, Describe(ended(owner.id, error))])

    # Recorded first, so that a graph left behind by a crash can always be traced to its maker.
    writer.write(opening)
    try:
        yield create_graph(repo, name)
    except BaseException as error:
        try:
            remove(error)
        except Exception as failure:
            error.add_note(f"quoth could not finish removing graph {name}: {failure}")
        raise
    remove(None)
