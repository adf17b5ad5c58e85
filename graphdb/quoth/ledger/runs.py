"""Opens and closes a run around a block of the user's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from quoth.ledger.context import Enclosing, enclosing, inside
from quoth.ledger.format.encoding import random_hex
from quoth.ledger.plan.runs import Describe
from quoth.ledger.writer import Writer
from quoth.model.run import Run


def new_run_id(purpose: str = "run") -> str:
    return f"{purpose}-{random_hex(12)}"


def ended(id: str, error: BaseException | None, outputs: object = None) -> Run:
    """How a run ended, given what was raised in it."""
    status = "failed" if isinstance(error, Exception) else "interrupted" if error else "completed"
    return Run.model_validate(
        {
            "id": id,
            "status": status,
            "ended_at": datetime.now(UTC),
            "error": error and f"{type(error).__name__}: {error}"[:10_000].removesuffix(": "),
            "outputs": outputs,
        }
    )


@contextmanager
def running(writer: Writer, run: Run) -> Iterator[Run]:
    around = enclosing()
    run = run.model_copy(
        update={
            "parent": around.run if around and around.run != run.id else None,
            "agent": run.agent or (around and around.agent),
            "status": "running",
            "started_at": datetime.now(UTC),
        }
    )
    writer.write([Describe(run)])
    try:
        with inside(Enclosing(run.id, run.agent, writer.graph)):
            yield run
    except BaseException as error:
        writer.write([Describe(ended(run.id, error))])
        raise
    else:
        writer.write([Describe(ended(run.id, None))])
