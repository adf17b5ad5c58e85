"""Opens and closes a run around a block of the user's code."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from pydantic import JsonValue

from quoth.format.encoding import random_hex
from quoth.format.record import ranges
from quoth.forwarding import is_remote
from quoth.ledger.plan.operations import Operation
from quoth.ledger.plan.runs import Describe, checked, confirmation
from quoth.ledger.write.context import enclosing, entered, inside
from quoth.ledger.write.runs.contracts import Contract
from quoth.ledger.write.runs.open_run import OpenRun, open_runs
from quoth.ledger.write.runs.processes import Release, hosted, reap_runs
from quoth.ledger.write.writer import Writer
from quoth.model.errors import InvalidInput, QuothError
from quoth.model.run import Run, RunStatus

_ERROR_LENGTH = 10_000
_PLACES_IN_A_NOTE = 20_000


def new_run_id(purpose: str = "run") -> str:
    return f"{purpose}-{random_hex(12)}"


def ended(id: str, error: BaseException | None, outputs: object = None) -> Run:
    """How a run ended, given what was raised in it."""
    status = _status(error)
    return Run.model_validate(
        {
            "id": id,
            "status": status,
            "ended_at": datetime.now(UTC),
            "error": None if error is None or status == "completed" else _message(error),
            "outputs": outputs,
        }
    )


def _status(error: BaseException | None) -> RunStatus:
    if error is None or (isinstance(error, SystemExit) and error.code in (0, None)):
        return "completed"
    return "failed" if isinstance(error, Exception | SystemExit) else "interrupted"


def _message(error: BaseException) -> str:
    text = type(error).__name__
    with suppress(Exception):
        text = f"{text}: {error}"[:_ERROR_LENGTH].removesuffix(": ")
    # An error about a file can quote a name that is not Unicode.
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def running(
    writer: Writer, run: Run, contract: dict[str, JsonValue] | None = None
) -> Iterator[OpenRun]:
    """See `Repository.run`. The parent and agent default to the enclosing run and its agent."""
    declared = None if contract is None else Contract(contract)
    start: dict[str, object] = {"status": "running", "started_at": datetime.now(UTC)}
    if (around := enclosing(writer.graph)) and run.parent in (None, around.run):
        start["parent"] = around.run if around.run != run.id else None
        start["agent"] = run.agent or around.agent
    run = run.model_copy(update=start)
    process, release = os.getpid(), None
    if writer.holder or is_remote(writer):
        # The run is held with its changes, or is a client's, so nobody could find that it has died.
        writer.write([Describe(run)])
    else:
        opening = Describe(run), hosted(run.id)
        if run.parent is None and not entered():
            reap_runs(writer)
        release = Release(run.id, writer.write(opening).results[1])
    handle = open_runs[writer, run.id] = OpenRun(writer, run)
    try:
        with inside(handle._within[0]):
            yield handle
    except BaseException as error:
        try:
            # A forked child leaves the block too, but the run is not its to end.
            if os.getpid() == process:
                _close(handle, release, declared, error)
        except Exception as failure:
            error.add_note(f"quoth could not record all of the end of run {run.id}: {failure}")
        raise
    if os.getpid() == process:
        _close(handle, release, declared, None)


def _close(
    handle: OpenRun, release: Release | None, contract: Contract | None, error: BaseException | None
) -> None:
    writer, run = handle._writer, handle._run
    handle._over = True
    open_runs.pop((writer, run.id), None)
    if release and not any(writer.now().fetch([release.hosted])):
        # The graph was dropped while the run was open. Recording its end would bring it back.
        return
    released = [*_confirmations(handle), *([release] if release else [])]
    closing = list(released)
    try:
        end = ended(run.id, error, handle.outputs)
        closing.append(Describe(end))
        check = contract.check(end.outputs) if contract and end.status == "completed" else None
        if check:
            closing.append(checked(run, check))
    except InvalidInput as refusal:
        # The outputs were changed in place into what cannot be stored. The run still ends.
        failure = refusal if _status(error) == "completed" else error
        writer.write([*released, Describe(ended(run.id, failure))])
        raise
    writer.write(closing)
    if check:
        handle.checks.append(check)
    if handle._shared:
        # A child process may have died. If that cannot be recorded now, a later run will.
        with suppress(QuothError):
            reap_runs(writer)


def _confirmations(handle: OpenRun) -> Iterator[Operation]:
    places = sorted(handle._unchanged)
    for first in range(0, len(places), _PLACES_IN_A_NOTE):
        yield confirmation(handle.id, ranges(places[first : first + _PLACES_IN_A_NOTE]))
