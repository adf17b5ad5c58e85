"""Carries out a client's call. Whether its token may is for the server to decide beforehand."""

import inspect
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from threading import Lock
from typing import Any

from pydantic import AwareDatetime, StrictInt, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from quoth import ledger
from quoth.api import wire
from quoth.api.declaring import Operation
from quoth.api.paging import PageStart
from quoth.api.parameters import members
from quoth.api.remote.messages import Call, Pin, parsed
from quoth.api.remote.rows import load_items
from quoth.api.table import Repository, Snapshot
from quoth.beliefs import marked
from quoth.ledger import Anchor, Enclosing, OpenRun, Reader, inside, open_runs, reader_of, writer_of
from quoth.model.base import invalid
from quoth.model.errors import Conflict, InvalidInput
from quoth.model.run import Run

_HEADS = 1_000

_WHEN: TypeAdapter[int | datetime | None] = TypeAdapter(StrictInt | AwareDatetime | None)


class _Unanswered(Exception):
    """The callback `ask` has a question that the client has yet to answer."""


def read_call(text: bytes) -> Call:
    try:
        return Call.model_validate(parsed(text))
    except ValidationError as error:
        raise invalid("request", error) from None


class Pins:
    """Finds the snapshots of clients again. It remembers recent ones, which saves a round trip."""

    def __init__(self) -> None:
        self._readers: OrderedDict[tuple[object, ...], Reader] = OrderedDict()
        self._lock = Lock()

    def make(self, repo: Repository, call: Call) -> dict[str, Any]:
        """The reply to a client's `now` or `as_of`."""
        try:
            when = _WHEN.validate_python(call.arguments.get("when"))
        except ValidationError as error:
            raise invalid("moment", error) from None
        snapshot = repo.now() if when is None else repo.as_of(when)
        reader = reader_of(snapshot)
        draft = reader.held and reader.held.draft
        revision = draft.revision if draft else ""
        pin = Pin(
            commit=reader.commit, moment=snapshot.moment, anchor=reader.anchor, revision=revision
        )
        with self._lock:
            self._readers[self._key(repo, pin)] = reader
            self._readers.move_to_end(self._key(repo, pin))
            if len(self._readers) > _HEADS:
                self._readers.popitem(last=False)
        return {"result": pin.model_dump(mode="json")}

    def find(self, repo: Repository, pin: Pin) -> Snapshot:
        reader = self._readers.get(self._key(repo, pin))
        if reader is None or reader.held:
            reader = self._checked(reader_of(repo.now()), pin, reader)
        snapshot = Snapshot(replace(reader, moment=pin.moment, or_later=pin.or_later))
        return marked(snapshot) if pin.marked else snapshot

    @staticmethod
    def _key(repo: Repository, pin: Pin) -> tuple[object, ...]:
        draft = getattr(writer_of(repo).holder, "name", None)
        return repo.graph, draft, pin.commit, pin.anchor, pin.revision

    @staticmethod
    def _checked(head: Reader, pin: Pin, earlier: Reader | None) -> Reader:
        if now := head.held and head.held.draft:
            then = earlier and earlier.held and earlier.held.draft
            # Pages that were added since do no harm. A new edition may have had text erased, but
            # an erasure also makes a commit.
            is_intact = then and then.edition in ("", now.edition)
            if earlier and (is_intact or earlier.commit == head.commit):
                return earlier
            if now.revision != pin.revision:
                raise Conflict(
                    f"Draft {now.name} has changed since this snapshot of it was taken. "
                    "Take another."
                )
        if pin.anchor:
            replace(head, anchor=Anchor(*pin.anchor)).check_not_dropped()
        return head.back_to(pin.commit)


def carry_out(
    operation: Operation,
    repo: Repository,
    call: Call,
    arguments: dict[str, Any],
    *,
    pins: Pins,
    rows: Iterable[bytes],
    progress: Callable[..., None],
) -> dict[str, Any]:
    """The reply to a call. `arguments` are the call's, checked, and with what the server sets."""
    handle = _handle(operation, repo, pins.find(repo, call.pin) if call.pin else None)
    findings: list[object] = []
    answers = iter(call.answers)

    def ask(question: object) -> object:
        for answer in answers:
            return answer
        raise _Unanswered(question)

    offered = {"progress": progress, "on_finding": findings.append, "ask": ask}
    callbacks: dict[str, Any] = {name: offered[name] for name in offered if name in call.callbacks}
    callbacks["rows"] = partial(load_items, rows)
    taken = wire.signature(operation).parameters
    arguments = arguments | {name: each for name, each in callbacks.items() if name in taken}
    around = [Enclosing(*call.inside, repo.graph)] if call.inside else []
    with inside(*around), _watching(repo, call.open_runs if operation.writes else ()) as runs:
        try:
            reply = _reply(operation, partial(operation.function, handle), arguments, call)
        except _Unanswered as unanswered:
            return {"ask": to_jsonable_python(unanswered.args[0], round_trip=True)}
    if findings:
        reply["findings"] = to_jsonable_python(findings, round_trip=True)
    if unchanged := [(run.id, place) for run in runs for place in run._unchanged]:
        reply["unchanged"] = unchanged
    return reply


def _handle(operation: Operation, repo: Repository, snapshot: Snapshot | None) -> object:
    """The handle of the type that the function takes."""
    first = next(iter(wire.signature(operation).parameters.values())).annotation
    if first is inspect.Parameter.empty:
        first = ledger.Snapshot if operation.reads else ledger.Repository
    choices = (snapshot, reader_of(snapshot)) if snapshot else (repo,)
    for handle in choices:
        if isinstance(handle, members(first)):
            return handle
    raise InvalidInput(f"{operation.name} takes a {'repository' if snapshot else 'snapshot'}.")


def _reply(
    operation: Operation, function: Callable[..., Any], arguments: dict[str, Any], call: Call
) -> dict[str, Any]:
    paging, place = operation.paging, None
    if not (paging or wire.is_lazy(operation)):
        return {"result": wire.dump_result(operation, function(**arguments))}
    limit = arguments.get("limit") if operation.limited else None
    is_short = call.page is None and limit is not None and limit <= call.size
    if paging and wire.is_lazy(operation) and not is_short:
        start = arguments.get(paging.parameter or "")
        first = PageStart(start) if paging.key else PageStart(skip=start or 0)
        items, place = paging.page(
            lambda **page: function(**arguments | page),
            PageStart(*call.page) if call.page else first,
            call.size,
            limited=operation.limited,
        )
    else:
        items = function(**arguments)
    return {"items": [wire.dump_result(operation, item) for item in items], "next": place}


@contextmanager
def _watching(repo: Repository, ids: Iterable[str]) -> Iterator[list[OpenRun]]:
    """Stand-ins for the client's open runs, which are told of claims that were recorded again."""
    writer = writer_of(repo)
    runs = {(writer, id): OpenRun(writer, Run(id=id)) for id in ids}
    open_runs.update(runs)
    try:
        yield list(runs.values())
    finally:
        for key in runs:
            del open_runs[key]
