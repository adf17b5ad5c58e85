"""Makes the calls side by side, and hands over the documents as they are finished."""

import contextvars
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from multiprocessing.pool import MapResult, ThreadPool
from pathlib import PurePath

from quoth.extract.agenda import Document
from quoth.extract.chunks import Chunk
from quoth.extract.journal import Journal
from quoth.extract.method import Call, Findings, Hopeless
from quoth.model.errors import QuothError

_WINDOW = 80_000_000
"""Roughly the bytes of memory that documents may hold from their start until their commit."""

_DOCUMENT, _CHARACTER = 7_500, 16
"""Roughly the bytes that each takes, counting the statements that a text usually gives."""

_GATHER_SECONDS = 1.0
"""How long a finished document waits for others to share its commit."""

_MESSAGE = 500


@dataclass(eq=False)
class Attempt:
    """One document being read. `used` counts its tokens, also those of answers from the journal."""

    document: Document
    chunks: list[Chunk]
    answers: dict[int, Findings] = field(default_factory=dict)
    used: Counter[str] = field(default_factory=Counter)
    failure: str | None = None

    @property
    def finished(self) -> bool:
        return self.failure is not None or len(self.answers) == len(self.chunks)

    def answered(self) -> list[tuple[Chunk, Findings]]:
        return [(chunk, self.answers[chunk.number]) for chunk in self.chunks]

    @property
    def weight(self) -> int:
        return _DOCUMENT + _CHARACTER * len(self.document.source.text or "")


class Calls:
    """`spent` counts the calls made and their tokens, and `finished` the documents."""

    def __init__(
        self,
        documents: Iterable[Document],
        read: Callable[[Call], Findings],
        journal: Journal,
        chunks_of: Callable[[Document], list[Chunk]],
    ) -> None:
        self._documents, self._read, self._journal = iter(documents), read, journal
        self._chunks_of = chunks_of
        self._started: dict[Attempt, MapResult[None]] = {}
        self._handed_over = 0
        self._error: BaseException | None = None
        self._counting = threading.Lock()
        self.spent: Counter[str] = Counter()

    @property
    def finished(self) -> int:
        return self._handed_over + sum(attempt.finished for attempt in self._started)

    def batches(
        self, parallel: int, *, in_order: bool, tick: Callable[[], None]
    ) -> Generator[list[Attempt], None, None]:
        """Finished attempts. Taking the next batch frees the room that the last one held.

        With `in_order`, none comes before a document that was given earlier. If no call can
        succeed, the error is raised after all that was finished has been handed over.
        """

        def is_over(attempt: Attempt) -> bool:
            return attempt.finished and self._started[attempt].ready()

        # Unlike an executor's, this pool's threads are daemons, so that a call that hangs cannot
        # keep an interrupted command alive.
        with ThreadPool(parallel) as pool:
            while self._start_more(pool):
                self._wait(tick)
                last = self._error and all(calls.ready() for calls in self._started.values())
                batch = list((takewhile if in_order else filter)(is_over, self._started))
                self._handed_over += len(batch)
                for attempt in batch:
                    del self._started[attempt]
                if batch:
                    yield batch
                if last:
                    break
        if self._error:
            raise self._error

    def _start_more(self, pool: ThreadPool) -> bool:
        """Start documents until the window is full. Says whether any is under way."""
        room = _WINDOW - sum(attempt.weight for attempt in self._started)
        while room > 0 and not self._error and (document := next(self._documents, None)):
            chunks = self._chunks_of(document)
            attempt = Attempt(document, chunks)
            settle = partial(self._settle, contextvars.copy_context(), attempt)
            self._started[attempt] = pool.map_async(settle, chunks, chunksize=1)
            room -= attempt.weight
        return bool(self._started)

    def _wait(self, tick: Callable[[], None]) -> None:
        """Wait until a commit is worth making."""
        deadline = time.monotonic() + _GATHER_SECONDS
        for calls in self._started.values():
            calls.wait(max(deadline - time.monotonic(), 0))
        tick()

    def _settle(self, context: contextvars.Context, attempt: Attempt, chunk: Chunk) -> None:
        # Once one chunk has failed, the others are not worth paying for.
        if attempt.failure or self._error:
            return
        try:
            answered = self._journal.get(chunk) or context.copy().run(self._call, attempt, chunk)
        except BaseException as error:
            self._error = self._error or (error.__cause__ if isinstance(error, Hopeless) else error)
            return
        if answered:
            with self._counting:
                attempt.used.update(answered[1])
                attempt.answers[chunk.number] = answered[0]

    def _call(self, attempt: Attempt, chunk: Chunk) -> tuple[Findings, Counter[str]] | None:
        call = Call(chunk)
        try:
            answer = self._read(call)
        except Hopeless:
            raise
        except Exception as error:
            which = f"Part {chunk.number} of {chunk.count}: " if chunk.count > 1 else ""
            attempt.failure = which + _explained(error)[:_MESSAGE]
            return None
        finally:
            with self._counting:
                self.spent.update(call.used, calls=1)
        self._journal.put(chunk, answer, call.used)
        return answer, call.used


def _explained(error: Exception) -> str:
    if isinstance(error, QuothError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {PurePath(frame.filename).name}:{frame.lineno}: {error}"
