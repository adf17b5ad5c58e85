"""Lets the threads of one process share a move, and keeps it off a view that they are reading.

This only saves work and waiting. What keeps an answer right is the view's seal, which is checked
after each question, since other processes move the same views.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from quoth.ledger import Reader
from quoth.store.forks import renew_after_fork
from quoth.views.ready import Ready


@dataclass(eq=False)
class _Group:
    """Askers who share one view. `present` counts those who have not finished."""

    readers: list[Reader] = field(default_factory=list)
    present: int = 0
    served: threading.Event = field(default_factory=threading.Event)
    view: Ready | None = None


class Askers:
    """The questions that one connection is asking of one graph."""

    def __init__(self) -> None:
        self._state = threading.Condition()
        self._mover = threading.Lock()
        self._waiting: dict[Hashable, _Group] = {}
        self._reading: dict[_Group, tuple[str, float]] = {}
        """The label of each group's view, and when the group began to read it."""
        self._changed: dict[str, float] = {}
        """When each label's view last changed. That is infinity while it is changing."""

    def awaited(self, key: Hashable) -> bool:
        """Whether others are waiting for a move that has not begun."""
        return key in self._waiting

    @contextmanager
    def reading(self, view: Ready, surveyed: float) -> Iterator[Ready | None]:
        """Keep moves off a view. Gives None if one has begun since `surveyed`, a monotonic time."""
        group = _Group(present=1)
        try:
            with self._state:
                if self._changed.get(view.label, -math.inf) < surveyed:
                    self._admit(group, view)
            yield group.view
        finally:
            self._leave(group)

    @contextmanager
    def sharing(
        self, key: Hashable, reader: Reader, prepare: Callable[[list[Reader]], Ready]
    ) -> Iterator[Ready | None]:
        """Wait for a view together with all who give the same key, and keep moves off it.

        When the move before theirs has ended, the first of them calls `prepare` with the readers of
        all. Whoever comes after that is in the next group. If it raises, the others get None.
        """
        with self._state:
            group = self._waiting.setdefault(key, _Group())
            group.readers.append(reader)
            group.present += 1
            leads = len(group.readers) == 1
        try:
            if leads:
                self._lead(key, group, prepare)
            group.served.wait()
            yield group.view
        finally:
            self._leave(group)

    def vacate(self, label: str, patience: float) -> bool:
        """Wait until nobody reads a view, and keep new readers out until `prepare` has returned.

        Gives False once somebody has been reading it for `patience` seconds.
        """
        with self._state:
            self._changed[label] = math.inf
            while began := [at for its, at in self._reading.values() if its == label]:
                if (left := min(began) + patience - time.monotonic()) <= 0:
                    return False
                self._state.wait(left)
            return True

    def _lead(self, key: Hashable, group: _Group, prepare: Callable[[list[Reader]], Ready]) -> None:
        try:
            with self._mover:
                self._close(key, group)
                view = None
                try:
                    view = prepare(group.readers)
                finally:
                    with self._state:
                        now = time.monotonic()
                        self._changed = {its: min(at, now) for its, at in self._changed.items()}
                        if view:
                            self._admit(group, view)
        finally:
            self._close(key, group)
            group.served.set()

    def _close(self, key: Hashable, group: _Group) -> None:
        with self._state:
            if self._waiting.get(key) is group:
                del self._waiting[key]

    def _admit(self, group: _Group, view: Ready) -> None:
        group.view, self._reading[group] = view, (view.label, time.monotonic())

    def _leave(self, group: _Group) -> None:
        with self._state:
            group.present -= 1
            if not group.present and group in self._reading:
                del self._reading[group]
                self._state.notify_all()


class _Registry:
    """Keeps each `Askers` for as long as some question holds it."""

    def __init__(self) -> None:
        renew_after_fork(self)

    def start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._askers: WeakValueDictionary[Hashable, Askers] = WeakValueDictionary()

    def find(self, reader: Reader) -> Askers:
        with self._lock:
            return self._askers.setdefault((reader.database, reader.graph), Askers())


askers_of = _Registry().find
