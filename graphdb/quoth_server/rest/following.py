"""The feed, as server-sent events."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Query, Request
from fastapi.concurrency import iterate_in_threadpool, run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from quoth import Feed, InvalidInput, QuothError
from quoth.model.statement import Kind
from quoth_server.rest.context import Served

router = APIRouter(tags=["Reading"])

_POLL_SECONDS = 0.25
_CHECK_SECONDS = 1.0

_Follow = Annotated[bool, Query(description="Stay open, and send each new commit.")]


def _feed(
    service: Served,
    graph: str | None = None,
    as_of: str | None = None,
    after: Annotated[int, Query(ge=0, description="The last commit that you have.")] = 0,
    follow: _Follow = False,
    kind: Annotated[list[Literal[Kind, "all"]] | None, Query()] = None,
    last_event_id: Annotated[
        int | None, Header(ge=0, description="Sent on reconnecting. It overrides `after`.")
    ] = None,
) -> Feed:
    """A bad request is refused here, while it can still get a status of its own."""
    if follow and as_of is not None:
        raise InvalidInput("Give `follow` or `as_of`, not both.")
    last = service.pin(graph, as_of=as_of).commit
    start = after if last_event_id is None else last_event_id
    repo = service.graph(graph)
    kinds: Any = None if "all" in (kind or ()) else kind or "fact"
    return repo.feed(start, as_of=None if follow else last, kind=kinds)


@router.get("/feed", response_class=EventSourceResponse, openapi_extra={"x-role": "read"})
async def feed(
    updates: Annotated[Feed, Depends(_feed)],
    service: Served,
    request: Request,
    follow: _Follow = False,
) -> AsyncIterator[ServerSentEvent]:
    """An event for each commit: `commit`, `recorded_at`, `started`, `ended` and `erased`.

    Its id is the commit's number. A failure ends the stream with an event named `error`, which
    holds a `code` and a `message`.
    """
    checked, stopping = time.monotonic(), request.app.state.stopping

    async def check_token(*, now: bool) -> None:
        nonlocal checked
        if now or time.monotonic() - checked > _CHECK_SECONDS:
            await run_in_threadpool(service.check)
            checked = time.monotonic()

    try:
        while True:
            first = True
            async for update in iterate_in_threadpool(iter(updates)):
                # Checking after the read keeps from a revoked token whatever was written since.
                await check_token(now=first)
                first = False
                yield ServerSentEvent(data=update, id=str(update.commit))
                if follow and stopping.is_set():
                    return
            if not follow or stopping.is_set():
                return
            await check_token(now=False)
            # Waiting here, and not in the feed, keeps no thread from other requests.
            await asyncio.sleep(_POLL_SECONDS)
    except QuothError as error:
        refusal = {"code": error.code, "message": service.message(error)}
        yield ServerSentEvent(data=refusal, event="error")
