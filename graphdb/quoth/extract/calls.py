"""Makes the calls side by side, and hands over the documents as they are finished."""

import contextvars
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath

from quoth.extract.agenda import Document
from quoth.extract.chunks import Chunk, split
from quoth.extract.journal import Journal
from quoth.extract.method import Call, Findings, Hopeless
from quoth.model.errors import QuothError

_WINDOW = 80_000_000
"""Roughly the bytes of memory that documents may hold from their start until their commit."""

_DOCUMENT, _CHARACTER, _STATEMENT = 5_000, 4, 2_500
"""Roughly the bytes that each of these takes."""

_GATHER_SECONDS = 1.0
"""How long a finished document waits for others to share its commit."""

_MESSAGE = 500


@dataclass(eq=False)
class Attempt:
    """One document on its way. `used` counts its tokens, whichever extraction paid for them."""

    document: Document
    parts: list[Chunk]
    answers: dict[int, Findings] = field(default_factory=dict)
    used: Counter[str] = field(default_factory=Counter)
    failure: str | None = None
    settled: int = 0
    weight: int = 0

    @property
    def finished(self) -> bool:
        return self.settled == len(self.parts)


class Calls:
    """`spent` counts the calls made and their tokens, and `finished` the documents.

    The threads are daemons, so that a call that hangs cannot keep an interrupted command alive.
    """

    def __init__(
        self,
        documents: Iterable[Document],
        read: Callable[[Call], Findings],
        journal: Journal,
        chunk_size: int | None,
        at: datetime | None = None,
    ) -> None:
        self._at = at
        self._read, self._journal = read, journal
        self._parts, self._taking = self._each_part(documents, chunk_size), threading.Lock()
        self._changed = threading.Condition()
        self._started: list[Attempt] = []
        self._weight = self._finished_weight = self._workers = 0
        self._stopped = False
        self._error: BaseException | None = None
        self.spent: Counter[str] = Counter()
        self.finished = 0

    def batches(
        self, parallel: int, *, in_order: bool, tick: Callable[[], None]
    ) -> Generator[list[Attempt], None, None]:
        """Finished attempts. Taking the next batch frees the room that the last one held.

        With `in_order`, none comes before a document that was given earlier. If no call can
        succeed, the error is raised after all that was finished has been handed over.
        """
        self._workers = parallel
        for _ in range(parallel):
            run = contextvars.copy_context().run
            threading.Thread(target=run, args=[self._work], name="quoth-call", daemon=True).start()
        try:
            over = False
            while not over:
                over = self._wait(tick)
                if batch := self._take(in_order):
                    yield batch
                    with self._changed:
                        self._weight -= sum(attempt.weight for attempt in batch)
                        self._changed.notify_all()
                elif not over:
                    # The room is full of attempts that wait for an earlier one.
                    time.sleep(0.05)
        finally:
            self._stop(None)
        if self._error:
            raise self._error

    def _wait(self, tick: Callable[[], None]) -> bool:
        """Wait until a commit is worth making. Says whether the calls are over."""
        deadline = time.monotonic() + _GATHER_SECONDS
        while True:
            with self._changed:
                enough = self._changed.wait_for(
                    lambda: not self._workers or self._finished_weight >= _WINDOW // 2, 0.1
                )
                over = not self._workers
            tick()
            if enough or time.monotonic() > deadline:
                return over

    def _take(self, in_order: bool) -> list[Attempt]:
        batch: list[Attempt] = []
        rest: list[Attempt] = []
        with self._changed:
            for attempt in self._started:
                (batch if attempt.finished and not (in_order and rest) else rest).append(attempt)
            self._started = rest
            self._finished_weight -= sum(attempt.weight for attempt in batch)
        return batch

    def _stop(self, error: BaseException | None) -> None:
        with self._changed:
            self._stopped, self._error = True, self._error or error
            self._changed.notify_all()

    def _each_part(
        self, documents: Iterable[Document], chunk_size: int | None
    ) -> Iterator[tuple[Attempt, Chunk]]:
        for document in documents:
            source = document.source
            attempt = Attempt(
                document, split(source.name, source.text or "", chunk_size, at=self._at)
            )
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._weight < _WINDOW)
                if self._stopped:
                    return
                self._started.append(attempt)
                self._advance(attempt, _DOCUMENT + _CHARACTER * len(source.text or ""))
            for part in attempt.parts:
                yield attempt, part

    def _work(self) -> None:
        try:
            while True:
                with self._taking:
                    taken = None if self._stopped else next(self._parts, None)
                if taken is None or self._stopped:
                    return
                self._settle(*taken)
        except Hopeless as error:
            self._stop(error.__cause__)
        except BaseException as error:
            self._stop(error)
        finally:
            with self._changed:
                self._workers -= 1
                self._changed.notify_all()

    def _settle(self, attempt: Attempt, part: Chunk) -> None:
        # Once one part has failed, the others are not worth paying for.
        answered = None if attempt.failure else self._journal.get(part) or self._call(attempt, part)
        with self._changed:
            if answered:
                attempt.answers[part.number] = answered[0]
                attempt.used.update(answered[1])
            attempt.settled += 1
            self._advance(attempt, _STATEMENT * len(answered[0]) if answered else 0)

    def _call(self, attempt: Attempt, part: Chunk) -> tuple[Findings, Counter[str]] | None:
        call = Call(part)
        try:
            answer = self._read(call)
        except Hopeless:
            raise
        except Exception as error:
            which = f"Part {part.number} of {part.count}: " if part.count > 1 else ""
            attempt.failure = which + _explained(error)[:_MESSAGE]
            return None
        finally:
            with self._changed:
                self.spent.update(call.used, calls=1)
        self._journal.put(part, answer, call.used)
        return answer, call.used

    def _advance(self, attempt: Attempt, weight: int) -> None:
        """Count what an attempt has grown by, and the attempt itself if it is now finished."""
        attempt.weight += weight
        self._weight += weight
        if attempt.finished:
            self.finished += 1
            self._finished_weight += attempt.weight
            if self._finished_weight >= _WINDOW // 2:
                self._changed.notify_all()


def _explained(error: Exception) -> str:
    if isinstance(error, QuothError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {PurePath(frame.filename).name}:{frame.lineno}: {error}"
