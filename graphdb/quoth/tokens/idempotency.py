"""Lets a server carry out a request once, however often it is sent. It is not public.

The commit that applies a request also holds a system claim that marks its key as used, so neither
can exist without the other. The answer is cached beside that claim for a day. A draft holds
that claim with its changes, and the answer has a node of its own.
"""

import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from threading import Lock
from weakref import WeakValueDictionary

from quoth.api import Repository
from quoth.ledger import (
    UNWRITTEN,
    ChangeSet,
    Needs,
    Note,
    Operation,
    new_run_id,
    system_receipt,
    with_extra_operations,
    writer_of,
)
from quoth.model.errors import Conflict, InvalidInput, QuothError

KEPT = 24 * 60 * 60
"""Seconds for which an answer is cached."""

_KEY = re.compile(r"[\x20-\x7e]{1,255}")
_ID = re.compile(r"\b[0-9a-f]{20}\b")

# A commit that only opens or describes a run has not yet done what was asked.
_ABOUT_RUNS = ("quoth/run/", "quoth/host/", "quoth/step/")

_turns: WeakValueDictionary[tuple[str, str], Lock] = WeakValueDictionary()
_turns_lock = Lock()


class KeyReused(InvalidInput):
    """The idempotency key was used before, for a different request."""

    code = "key_reused"


class AlreadyApplied(Conflict):
    """A request with this idempotency key has written, but its answer is not to hand."""

    code = "already_applied"


class Attempt:
    """One sending of a request. The work that is given to `once` must write through `repo`.

    Each `caller` has keys of its own in each graph. `request` is all that says what to do.
    `draft` is the draft that it writes into, if any.
    """

    def __init__(
        self, repo: Repository, caller: str, key: str, request: bytes, draft: str | None = None
    ) -> None:
        if not _KEY.fullmatch(key):
            raise InvalidInput("An idempotency key is 1 to 255 ASCII characters, such as a UUID.")
        # Only hashes are stored. The key salts that of the request, which erasure cannot reach.
        self.subject = "request-" + sha256(f"{caller}\n{key}".encode()).hexdigest()[:32]
        self._request = sha256(f"{key}\n".encode() + request).hexdigest()[:32]
        self._attempt = secrets.token_hex(8)
        self._writer, self._tried = writer_of(repo), False
        self._draft = None if draft is None else repo.draft(draft)
        self._began = 0
        self.repo = with_extra_operations(repo, self._extra_operations)

    def once(self, work: Callable[[], str]) -> tuple[str, bool]:
        """The answer of `work`, or else that of an earlier sending, and whether it is that."""
        with _turns_lock:
            turn = _turns.setdefault((self.repo.graph, self.subject), Lock())
        # A retry that overtakes the first sending waits for its answer.
        with turn:
            if earlier := self.earlier():
                return earlier, True
            self.keep(answer := work())
            return answer, False

    def earlier(self) -> str | None:
        """The answer that this request was given before, or None if its key is unused."""
        now = self._writer.now()
        rows, self._began = now.rows("tokens/answer", subject=self.subject), now.commit
        if not rows:
            return None
        if rows[0]["request"] != self._request:
            raise KeyReused(
                "That idempotency key was used for a different request. Use a new key for each "
                "write, and repeat it only to retry. Nothing was written."
            )
        for row in rows:
            if row["answer"] is not None:
                return str(row["answer"])
        raise _applied(rows[0]["commit"])

    def keep(self, answer: str) -> None:
        """Cache the answer, if this attempt wrote. Erasing anything that it names removes it."""
        if not self._tried:
            return
        # The write has happened, so its caller must get the answer even if it cannot be kept.
        with suppress(QuothError):
            kept = {"subject": self.subject, "answer": answer, "seconds": KEPT}
            if self._draft is None:
                ids = sorted(set(_ID.findall(answer)))
                self._writer.maintain("tokens/keep_answer", attempt=self._attempt, ids=ids, **kept)
            elif self._is_marked_in(self._draft):
                self._writer.maintain(
                    "tokens/keep_draft_answer", request=self._request, began=self._began, **kept
                )

    def _is_marked_in(self, draft: Repository) -> bool:
        held = writer_of(draft).now().held
        marks = held.notes(self.subject, "applied") if held else []
        return any(mark.content["fields"]["attempt"] == self._attempt for mark in marks)

    def _extra_operations(self, operations: Sequence[Operation]) -> tuple[Operation, Operation]:
        self._tried = True
        fields = {"request": self._request, "attempt": self._attempt}
        mark = _Mark(self.subject, fields, new_run_id("request"))
        return _Unused(mark.note(mark.spare_run)), mark


@dataclass(frozen=True)
class _Unused:
    """Refuses the commit if another attempt has marked the key."""

    note: Note

    def need(self, needs: Needs) -> None:
        self.note.need(needs)

    def plan(self, changes: ChangeSet) -> None:
        for held in changes.state.slots.get(self.note.encoded.slot, ()):
            if held.fingerprint != self.note.encoded.fingerprint:
                raise _applied(held.commit)


@dataclass(frozen=True)
class _Mark:
    """Marks the key, in the run of the write. One that only defines a schema has `spare_run`."""

    subject: str
    fields: dict[str, str]
    spare_run: str

    def note(self, run: str, agent: str | None = None) -> Note:
        by = system_receipt("quoth/idempotency/1", run, agent)
        return Note(by, self.subject, "applied", None, self.fields, mode="default")

    def need(self, needs: Needs) -> None:
        pass

    def plan(self, changes: ChangeSet) -> None:
        receipts = [receipt.by for receipt in changes.receipts.values()]
        if work := [by for by in receipts if not by.rules.version.startswith(_ABOUT_RUNS)]:
            self.note(work[0].run, work[0].agent).plan(changes)
        elif changes and not receipts:
            self.note(self.spare_run).plan(changes)


def _applied(commit: int) -> AlreadyApplied:
    where = "into the draft" if commit >= UNWRITTEN else f"commit {commit}"
    return AlreadyApplied(
        f"A request with this idempotency key wrote {where}, and its answer is not kept. "
        "Nothing was written again. Read the graph to see the result."
    )
