"""A way of reading text: a language model, or a function. This is what the two have in common."""

from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Protocol, TypeVar

from quoth.extract.chunks import Chunk
from quoth.model.load import Rejected
from quoth.model.statement import Statement

_T = TypeVar("_T")

Findings = list[Statement | Rejected]
"""What one call gave. Spans count from the start of the chunk that was read."""


@dataclass
class Call:
    """One chunk being read. `used` gathers the tokens, which a failed call costs too."""

    chunk: Chunk
    used: Counter[str] = field(default_factory=Counter)


class Hopeless(Exception):
    """No call can succeed, so the extraction stops. Its cause is the error to report."""


class Method(Protocol):
    """`model` and `prompt` are recorded with each reading: if either changes, it is out of date.

    `prompt` is a digest, and `details` describe the method in the run.
    """

    model: str
    prompt: str
    details: dict[str, Any]

    def opened(self) -> AbstractContextManager[Callable[[Call], Findings]]:
        """The function that makes one call. Several threads use it at once."""


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


@contextmanager
def event_loop() -> Iterator[Callable[[Coroutine[Any, Any, _T]], _T]]:
    """A function by which any thread awaits a coroutine, on one loop that they all share.

    The loop has a thread of its own, so the caller may be inside another, as in a notebook.
    """
    import asyncio
    import threading

    loop = asyncio.new_event_loop()
    stop = asyncio.Event()

    def serve() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(stop.wait())

    thread = threading.Thread(target=serve, name="quoth-extract-loop", daemon=True)
    thread.start()
    try:
        yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop).result()
    finally:
        loop.call_soon_threadsafe(stop.set)
        # A coroutine that blocks the loop cannot be cancelled, and must not hold up the exit.
        thread.join(2)
