"""Turns the call of a forwarded function into a request, and the reply into its result."""

import inspect
import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from tempfile import TemporaryFile
from typing import IO, Any, get_args, get_origin, get_type_hints
from urllib.parse import urlencode

from pydantic import TypeAdapter

from quoth.api import wire
from quoth.api.declaring import Operation
from quoth.api.parameters import members
from quoth.api.remote import messages, supporting
from quoth.api.remote.memos import ClientMemo
from quoth.api.remote.notes import OF_LOADS, dump_note
from quoth.api.remote.rows import dump_items
from quoth.api.remote.supporting import CALLS, SentLoad, later
from quoth.api.remote.transport import Body, Transport
from quoth.forwarding import Remote
from quoth.ledger import (
    PAGE,
    Load,
    Reader,
    Snapshot,
    Writer,
    enclosing,
    found_unchanged,
    open_runs,
    reader_of,
)
from quoth.model.errors import InvalidInput, LimitExceeded, NeedsDatabase
from quoth.model.load import Report

_LARGEST_PAGE = 50_000
_CHUNK = 256_000
_TELL_EVERY = 1_000


@dataclass(frozen=True)
class RemoteReader(Reader):
    """What a remote snapshot is pinned to. It can run no statement."""

    draft: str | None = None
    revision: str = ""

    def get(self, reference: str) -> Any:
        return server_of(self).call("get", self, reference)

    def pinned(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in ("commit", "moment", "anchor", "revision")}
        return parts | {"or_later": self.or_later, "marked": bool(self.annotate)}


class ServerLink(Remote):
    """Stands where a local handle has its database. Whatever asks it for Neo4j is refused."""

    def __init__(self, transport: Transport) -> None:
        self._transport, self.uri = transport, transport.url

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("_") else self.refusal()

    def refusal(self) -> NeedsDatabase:
        return NeedsDatabase(
            f"That needs the database's password, so it cannot be done through {self.uri}. "
            "Do it where the server runs, without QUOTH_URL."
        )

    def close(self) -> None:
        self._transport.close()

    def default_graph(self, graph: str | None) -> str:
        """Check the token, and learn which graph the server takes this name, or none, to mean."""
        path = "graph_of?" + urlencode({"graph": graph} if graph else {})
        return str(_result(self._transport.send(path, messages.line({})))["result"])

    def forward(self, function: Callable[..., Any], handle: Any, /, *args: Any, **more: Any) -> Any:
        if own := _ON_THE_CLIENT.get(function.__name__):
            return own(self, handle, *args, **more)
        if operation := _declared(function):
            return self.call(operation.name, handle, *args, **more)
        return inspect.unwrap(function)(handle, *args, **more)

    def call(self, name: str, handle: Any, /, *args: Any, **more: Any) -> Any:
        """Have the server carry out the operation of this name."""
        operation = CALLS[name]
        given = wire.bound(operation, *args, **more)
        if "record" in operation.parameters and given.get("record") is None:
            from quoth.search.searching import records_retrievals

            # The caller's own environment may switch the recording of retrievals off.
            given["record"] = None if records_retrievals() else False
        callbacks = {key: given[key] for key in given.keys() - operation.parameters if given[key]}
        arguments = wire.dump_arguments(operation, **given)
        call: dict[str, Any] = {"arguments": arguments, "callbacks": [*callbacks], "size": PAGE}
        if isinstance(since := given.get("since"), Snapshot):
            if not isinstance(earlier := reader_of(since), RemoteReader):
                raise InvalidInput("`since` is a snapshot of another connection. Give its commit.")
            call["since"] = earlier.graph, earlier.draft, earlier.pinned()
        exchange = partial(self.exchange, name, handle, progress=callbacks.get("progress"))
        reply, answers = exchange(call), []
        while "ask" in reply:
            answers.append(callbacks["ask"](_argument(operation, "ask", reply["ask"])))
            reply = exchange(call | {"answers": answers})
        for finding in reply.get("findings", ()):
            callbacks["on_finding"](_argument(operation, "on_finding", finding))
        if "items" not in reply:
            return wire.load_result(operation, reply["result"])
        items = _items(operation, exchange, call, reply, given)
        return items if wire.is_lazy(operation) else list(items)

    def exchange(
        self,
        name: str,
        handle: Any,
        call: dict[str, Any],
        *,
        progress: Callable[..., None] | None = None,
        rows: Callable[[], Iterable[bytes]] | None = None,
    ) -> dict[str, Any]:
        """One request, and its reply. An error in the reply is raised."""
        inner = getattr(handle, "_reader", None) or getattr(handle, "_writer", handle)
        call, writes = dict(call), name in CALLS and CALLS[name].writes
        if isinstance(inner, RemoteReader):
            call["pin"] = inner.pinned()
        elif around := enclosing(inner.graph):
            call["inside"] = around[:2]
        if writes:
            call["open_runs"] = [run for writer, run in list(open_runs) if writer is inner]
        scope = {"graph": inner.graph} | ({"draft": inner.draft} if inner.draft else {})
        first = messages.line(call)
        _check_line(first)
        body: Body = partial(_after, first, rows) if rows else first
        key = secrets.token_hex(16) if writes else None
        reply = self._transport.send(f"{name}?{urlencode(scope)}", body, key=key, progress=progress)
        for run, place in reply.get("unchanged", ()):
            found_unchanged(inner, run, place)
        return _result(reply)


def server_of(inner: Reader | Writer) -> ServerLink:
    link: Any = inner.database
    assert isinstance(link, ServerLink)
    return link


def _result(reply: dict[str, Any]) -> dict[str, Any]:
    if "error" in reply:
        raise messages.load_error(reply["error"])
    return reply


@cache
def _declared(function: Callable[..., Any]) -> Operation | None:
    named = (each for each in CALLS.values() if each.target_name == function.__name__)
    return next((each for each in named if each.function is function), None)


def _argument(operation: Operation, callback: str, sent: Any) -> Any:
    """What the server gave a callback, as the type that the callback takes."""
    kinds = members(get_type_hints(operation.function)[callback])
    (takes,), _ = next(get_args(kind) for kind in kinds if get_origin(kind))
    return TypeAdapter(takes).validate_python(sent)


def _items(
    operation: Operation,
    exchange: Callable[[dict[str, Any]], dict[str, Any]],
    call: dict[str, Any],
    reply: dict[str, Any],
    given: dict[str, Any],
) -> Iterator[Any]:
    """A list, whose next page is fetched when this one is used up."""
    left, size = given.get("limit") if operation.limited else None, PAGE
    while True:
        items = reply["items"][:left]
        yield from (wire.load_result(operation, item) for item in items)
        left = left and left - len(items)
        if reply["next"] is None or left == 0:
            return
        if operation.paging and not operation.paging.parameter:
            # The server reads such a list from its start for each page, so there must be few.
            size = min(4 * size, _LARGEST_PAGE)
        reply = exchange(call | {"page": reply["next"], "size": min(size, left or size)})


def _after(first: bytes, rest: Callable[[], Iterable[bytes]]) -> Iterator[bytes]:
    yield first
    yield from rest()


def _check_line(text: bytes) -> None:
    if len(text) > messages.LARGEST_LINE:
        raise LimitExceeded(
            f"A server takes up to {messages.LARGEST_LINE:,} bytes in one row or write, and this "
            f"has {len(text):,}. Nothing was written."
        )


def _load(link: ServerLink, writer: Writer, items: Iterable[Any], options: Load) -> Report:
    """The rows wait in a temporary file, from which they can be sent again."""
    notes = [dump_note(note, OF_LOADS) for note in options.notes]
    if None in notes:
        raise link.refusal()
    spelling = {}
    if options.spellings or options.respelling:
        spelling = later(supporting.quoth_loaders.sending.dump_spelling)(options)  # type: ignore[attr-defined]
    sent = SentLoad(*(getattr(options, name) for name in SentLoad._fields))
    if memo := options.memo if isinstance(options.memo, ClientMemo) else None:
        items = memo.thinned(items, options)
    progress: Callable[..., None] = options.progress or (lambda *_: None)
    with TemporaryFile(prefix="quoth-") as file:
        count = size = 0
        for count, text in enumerate(dump_items(items, with_parts=bool(memo)), 1):
            _check_line(text)
            if (size := size + file.write(text)) > messages.LARGEST_REQUEST:
                raise LimitExceeded(
                    f"A server takes up to {messages.LARGEST_REQUEST:,} bytes of rows in one "
                    "load. Split the file. Nothing was written."
                )
            if count % _TELL_EVERY == 0:
                progress("reading", count, None)
        rows = partial(_chunks, file, lambda done: progress("sending", count * done // size, count))
        # What a memo is told is known only when the file has been read.
        given = sent, notes, spelling, memo and memo.sent(options)
        arguments = wire.dump_arguments(CALLS["load_rows"], *given)
        call = {"arguments": arguments, "callbacks": ["progress"]}
        reply = link.exchange("load_rows", writer, call, progress=progress, rows=rows)
    return Report.model_validate(reply["result"])


def _chunks(file: IO[bytes], tell: Callable[[int], None]) -> Iterator[bytes]:
    file.seek(0)
    while chunk := file.read(_CHUNK):
        yield chunk
        tell(file.tell())


_ON_THE_CLIENT: dict[str, Callable[..., Any]] = {
    "run_load": _load,
    "memo_of": lambda link, head, key: ClientMemo(link.call, head, key),
    # A server does not know which process holds a client's run.
    "reap_runs": lambda link, writer: [],
}
