"""The route that quoth's own client calls. It is no part of the REST API, and may change."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from quoth import Busy, InvalidInput, LimitExceeded, NotFound, QuothError, Repository, Unavailable
from quoth.api import Operation, wire
from quoth.api.parameters import SIGNED
from quoth.api.remote import messages
from quoth.api.remote.serving import Pins, carry_out, read_call
from quoth.api.remote.supporting import CALLS
from quoth.model import limits
from quoth_server.access import Service
from quoth_server.rest.errors import refusal

_log = logging.getLogger("quoth.server")

_BEAT_SECONDS = 0.2
"""How often a long call reports its progress, which also keeps a proxy from giving up on it."""

_REMEMBERED_SECONDS = 300
_REMEMBERED_BYTES = 50_000_000
_IN_MEMORY = 1_000_000
_MOST_ROWS = 100_000

_FILLING_CACHES = {"cache_words": None, "build_vectors": 0}
"""What these give on a server that is read-only, where they do nothing."""


class _TooLarge(Exception):
    pass


@dataclass
class _Job:
    """A call at work. It goes on if its client is cut off, so a retry can take up its reply."""

    service: Service
    name: str
    graph: str | None
    draft: str | None
    key: str | None
    digest: str
    body: IO[bytes]
    pins: Pins
    progress: tuple[Any, ...] = ()
    may_mend: bool = False

    def reply(self) -> bytes:
        try:
            with self.body:
                if self.key is None:
                    return self._attempt(self.service).encode()
                asked = [self.name, self.draft, self.digest]
                once = self.service.once(self.graph, self.key, asked, self._attempt, self.draft)
                return once[0].encode()
        except QuothError as error:
            self.may_mend = isinstance(error, Busy | Unavailable)
            return _failure(self.service, error)
        except Exception:
            _log.exception("The call %s failed.", self.name)
            crash = "quoth failed unexpectedly. Its server's log has the cause."
            return _failure(self.service, messages.error_of(QuothError, "internal_error", crash))

    def _attempt(self, service: Service) -> str:
        try:
            return messages.line(self._carried_out(service)).decode()
        except (Busy, Unavailable):
            raise
        except QuothError as error:
            # A write of several commits can be refused after its first, so that is kept too.
            return _failure(service, error).decode()

    def _carried_out(self, service: Service) -> dict[str, Any]:
        lines, repo = self._lines(), _opened(service, self.graph, self.draft)
        call = read_call(next(lines, b""))
        if self.name == "pin":
            return self.pins.make(repo, call)
        operation = CALLS[self.name]
        if self.name == "list_graphs":
            return {"result": wire.dump_result(operation, service.graphs())}
        if service.read_only and self.name in _FILLING_CACHES:
            return {"result": _FILLING_CACHES[self.name]}
        arguments = _vetted(service, operation, wire.load_arguments(operation, call.arguments))
        if call.since and "since" in arguments:
            graph, draft, earlier = call.since
            arguments["since"] = self.pins.find(_opened(service, graph, draft), earlier)
        if service.read_only and "record" in operation.parameters and not call.pin:
            # Given a repository, a search would fill caches.
            when = arguments.pop("as_of", None)
            pin = self.pins.make(repo, messages.Call(arguments={"when": when}))["result"]
            call = call.model_copy(update={"pin": messages.Pin(**pin)})
        how: dict[str, Any] = {"pins": self.pins, "rows": lines, "progress": self._tell}
        return carry_out(operation, repo, call, arguments, **how)

    def _tell(self, *progress: Any) -> None:
        self.progress = progress

    def _lines(self) -> Iterator[bytes]:
        while text := self.body.readline(messages.LARGEST_LINE + 1):
            limits.check("A row or a write", len(text), messages.LARGEST_LINE, "bytes")
            yield text


def _opened(service: Service, graph: str | None, draft: str | None) -> Repository:
    repo = service.graph(graph)
    return repo if draft is None else repo.draft(draft)


def _vetted(service: Service, operation: Operation, arguments: dict[str, Any]) -> dict[str, Any]:
    """A client's arguments, with what only the server may say, and within the server's limits."""
    known: dict[str, Any] = {"confined": service.confined, "read_only": service.read_only}
    known["caller"] = service.agent("")
    if operation.writes and service.token:
        known |= dict.fromkeys(SIGNED, service.agent(None))
    if not service.may("write"):
        known["record"] = False
    if arguments.get("rebuild"):
        service.require("write")
    if not arguments.get("timeout", 0) <= limits.RULE_SECONDS:
        raise LimitExceeded(f"On a server, the timeout is at most {limits.RULE_SECONDS:g} seconds.")
    if operation.name == "query" and arguments.get("limit", 0) > _MOST_ROWS:
        raise LimitExceeded(f"On a server, the limit is at most {_MOST_ROWS:,} rows.")
    return arguments | {name: known[name] for name in known if name in operation.parameters}


def _failure(service: Service, error: QuothError) -> bytes:
    return messages.line({"error": messages.dump_error(error, service.message(error))})


class Calls:
    """An ASGI application. A read may have `max_body` bytes, and a write more."""

    def __init__(self, max_body: int) -> None:
        self._max_body, self._pins = max_body, Pins()
        self._threads = ThreadPoolExecutor(40, "quoth-call")
        # The graph marks a key only with a change of claims. This also covers what runs record.
        self._writes: dict[tuple[object, ...], tuple[_Job, asyncio.Future[bytes]]] = {}
        self._done: OrderedDict[tuple[object, ...], int] = OrderedDict()
        self._done_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._response(Request(scope, receive))
        except ClientDisconnect:
            return
        response.headers[messages.VERSION_HEADER] = messages.own_version()
        await response(scope, receive, send)

    async def _response(self, request: Request) -> Response:
        theirs, ours = request.headers.get(messages.VERSION_HEADER, ""), messages.own_version()
        if not messages.are_compatible(theirs, ours):
            message = (
                f"The server runs quoth {ours}, and this is quoth {theirs[:40]}. "
                "Install the server's version."
            )
            return refusal(409, "other_version", message)
        try:
            job = await self._job(request)
        except _TooLarge as error:
            return refusal(413, LimitExceeded.code, str(error), {"Connection": "close"})
        except QuothError as error:
            return Response(_failure(request.state.service, error))
        job, task = self._started(job)
        await asyncio.wait([task], timeout=_BEAT_SECONDS)
        if task.done():
            return Response(task.result())
        return StreamingResponse(_reported(job, task), headers={"X-Accel-Buffering": "no"})

    async def _job(self, request: Request) -> _Job:
        """The body is read only if the call is allowed, and nothing begins until it is whole."""
        service: Service = request.state.service
        name, scope = request.path_params["name"], request.query_params
        if name != "pin" and name not in CALLS:
            raise NotFound(f"This server has no operation {name[:100]}.")
        graph, draft, key, limit = scope.get("graph"), scope.get("draft"), None, self._max_body
        if (operation := CALLS.get(name)) and operation.writes:
            service.require(
                (operation.role if draft is None else operation.role_in_draft) or "write"
            )
            limit = messages.LARGEST_LINE + messages.LARGEST_REQUEST * (name == "load_rows")
            if not (key := request.headers.get("idempotency-key")):
                raise InvalidInput("A write needs an idempotency key.")
        with ExitStack() as unless_whole:
            body = unless_whole.enter_context(SpooledTemporaryFile(_IN_MEMORY, prefix="quoth-"))
            digest = sha256()
            async for chunk in request.stream():
                if body.tell() + len(chunk) > limit:
                    raise _TooLarge(f"This call may hold {limit:,} bytes. Nothing was written.")
                body.write(chunk)
                digest.update(chunk)
            body.seek(0)
            unless_whole.pop_all()
        return _Job(service, name, graph, draft, key, digest.hexdigest(), body, self._pins)

    def _started(self, job: _Job) -> tuple[_Job, asyncio.Future[bytes]]:
        """The job at work, or the earlier one of which it is a retry."""
        token = job.service.token and job.service.token.id
        same = (token, job.key, job.name, job.graph, job.draft, job.digest)
        if earlier := self._writes.get(same):
            job.body.close()
            return earlier
        task = asyncio.get_running_loop().run_in_executor(self._threads, job.reply)
        if job.key:
            self._writes[same] = job, task
            task.add_done_callback(lambda _: self._finished(same))
        return job, task

    def _finished(self, same: tuple[object, ...]) -> None:
        job, task = self._writes[same]
        if task.cancelled() or job.may_mend:
            del self._writes[same]
            return
        self._done[same] = size = len(task.result()) + 2_000
        self._done_bytes += size
        asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._forget, same)
        while self._done_bytes > _REMEMBERED_BYTES and len(self._done) > 1:
            self._forget(next(iter(self._done)))

    def _forget(self, same: tuple[object, ...]) -> None:
        if same in self._done:
            self._done_bytes -= self._done.pop(same)
            del self._writes[same]


async def _reported(job: _Job, task: asyncio.Future[bytes]) -> AsyncIterator[bytes]:
    while not task.done():
        yield messages.line({"progress": job.progress})
        await asyncio.wait([task], timeout=_BEAT_SECONDS)
    yield task.result()
