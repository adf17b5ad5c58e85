"""Lets the writes of several threads share a transaction."""

import threading
from copy import copy

from quoth.ledger.write.commit import Job
from quoth.ledger.write.committer import Committer
from quoth.model.errors import Busy, OutcomeUnknown, QuothError, Unavailable
from quoth.store.forks import renew_after_fork

_GROUP = 256
"""Changes in one shared transaction. A job with more goes alone."""


class SharedCommits:
    """The first thread to arrive writes for all that are waiting, while the next group gathers."""

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        renew_after_fork(self)

    def start_afresh(self) -> None:
        self._turn = threading.Condition()
        self._waiting: list[Job] = []
        self._leading = False

    def finish(self, job: Job) -> None:
        """Return once the job has its result."""
        if job.ahead or job.size > _GROUP:
            self._commit([job])
        elif group := self._await_turn(job):
            try:
                self._commit(group)
            finally:
                self._end_turn(group)

    def _await_turn(self, job: Job) -> list[Job]:
        """The jobs that this thread must commit, or none if another has committed its own."""
        with self._turn:
            self._waiting.append(job)
            try:
                while job.result is None and (self._leading or self._waiting[0] is not job):
                    self._turn.wait()
            except BaseException:
                if job in self._waiting:
                    self._waiting.remove(job)
                    self._turn.notify_all()
                raise
            group: list[Job] = []
            size = 0
            while job.result is None and self._waiting and size < _GROUP:
                group.append(self._waiting.pop(0))
                size += group[-1].size
                self._leading = True
            return group

    def _end_turn(self, group: list[Job]) -> None:
        with self._turn:
            for job in group:
                if job.result is None:
                    job.result = OutcomeUnknown(
                        "The thread that was writing this commit was interrupted. "
                        "Read the graph to see whether it happened."
                    )
            self._leading = False
            self._turn.notify_all()

    def _commit(self, jobs: list[Job]) -> None:
        try:
            results = self._committer.commit(jobs)
        except QuothError as error:
            if len(jobs) > 1 and not isinstance(error, Unavailable | Busy):
                # The server refused something: find out whose it was.
                for job in jobs:
                    self._commit([job])
                return
            results = {job: copy(error) if len(jobs) > 1 else error for job in jobs}
        for job, result in results.items():
            job.result = result
