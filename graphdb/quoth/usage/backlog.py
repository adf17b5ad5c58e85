"""Writes retrievals behind the search that made them, so that no search waits for the lock."""

import atexit
import logging
import os
import threading
from collections import deque
from weakref import WeakKeyDictionary

from quoth.forwarding import forwarded
from quoth.ledger import Operation, Repository, Writer, writer_of
from quoth.model.errors import Erased, QuothError

CAPACITY = 10_000
"""Retrievals that may wait on one connection. Past that, the oldest are dropped."""

PATIENCE = 3.0
"""Seconds that closing a connection, or the process, waits for them."""

_COMMIT = 100

_log = logging.getLogger("quoth.usage")


class _Backlog:
    """One connection's retrievals. A thread lives for as long as there are any."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Writer, Operation]] = deque(maxlen=CAPACITY)
        self._changed = threading.Condition()
        self._working = False
        self._closed = False

    def add(self, writer: Writer, signal: Operation) -> None:
        with self._changed:
            self._waiting.append((writer, signal))
            if not self._working:
                threading.Thread(target=self._work, name="quoth-usage", daemon=True).start()
                self._working = True

    def wait(self, timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._working, timeout)

    def close(self) -> None:
        if not self._closed and not self.wait(PATIENCE):
            _log.warning("A search may not have been recorded: another writer holds the graph.")
        self._closed = True

    def _work(self) -> None:
        while True:
            with self._changed:
                if self._closed or not self._waiting:
                    self._working = False
                    self._changed.notify_all()
                    return
                writer, signals = self._waiting[0][0], list[Operation]()
                while self._waiting and self._waiting[0][0] is writer and len(signals) < _COMMIT:
                    signals.append(self._waiting.popleft()[1])
            self._write(writer, signals)

    def _write(self, writer: Writer, signals: list[Operation]) -> None:
        try:
            writer.write(signals)
        except Erased:
            # Write them one by one, so that only those that returned the erased entry are lost.
            for signal in signals if len(signals) > 1 else ():
                self._write(writer, [signal])
        except Exception as error:
            if not self._closed:
                unexpected = not isinstance(error, QuothError)
                _log.warning("A search was not recorded: %s", error, exc_info=unexpected)


_backlogs: WeakKeyDictionary[object, _Backlog] = WeakKeyDictionary()
"""The backlog of each connection."""
_lock = threading.Lock()


def defer(writer: Writer, signal: Operation) -> None:
    """Write a signal soon. A failure is logged, never raised."""
    with _lock:
        if (backlog := _backlogs.get(writer.database)) is None:
            backlog = _backlogs[writer.database] = _Backlog()
            writer.database.before_close.append(backlog.close)
    backlog.add(writer, signal)


@forwarded
def flush(repo: Repository, timeout: float = 30.0) -> bool:
    """Wait until the retrievals of earlier searches are written or given up. False on a timeout."""
    backlog = _backlogs.get(writer_of(repo).database)
    return backlog is None or backlog.wait(timeout)


def _forget_after_fork() -> None:
    """The parent writes its own retrievals, and its thread is not in the child."""
    global _lock
    _lock = threading.Lock()
    _backlogs.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_after_fork)


@atexit.register
def _close_all() -> None:
    for backlog in list(_backlogs.values()):
        backlog.close()
