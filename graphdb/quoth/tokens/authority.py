"""Puts a token's name on every receipt of a write, and records it in each run of that write."""

from collections.abc import Sequence
from dataclasses import dataclass

from quoth.ledger import (
    AnyRepository,
    ChangeSet,
    Needs,
    Note,
    Operation,
    new_run_id,
    system_receipt,
    with_extra_operations,
)
from quoth.tokens.values import Token


def authorised(repo: AnyRepository, token: Token) -> AnyRepository:
    """The same graph, where the agent of every write is the token's name, whatever else is given.

    It checks nothing: whether the token may write there is for the caller to decide.
    """

    def extra_operations(operations: Sequence[Operation]) -> tuple[Operation, Operation]:
        needs = Needs(repo.graph)
        for operation in operations:
            operation.need(needs)
        # A commit that only defines a schema names no run, and is given one.
        runs = needs.runs or {new_run_id("request")}
        return _Stamp(token.name), _Authorise({run: _note(token, run) for run in sorted(runs)})

    return with_extra_operations(repo, extra_operations)


def _note(token: Token, run: str) -> Note:
    by, key = system_receipt("quoth/authority/1", run, token.name), f"authorised\n{token.id}\n{run}"
    fields = {"token": token.id}
    return Note(by, run, "authorised-by", token.name, fields, mode="default", key=key, runs=[run])


@dataclass(frozen=True)
class _Stamp:
    agent: str

    def need(self, needs: Needs) -> None:
        pass

    def plan(self, changes: ChangeSet) -> None:
        changes.agent = self.agent


@dataclass(frozen=True)
class _Authorise:
    """`notes` has one for each run that the commit mentions, though it may write in only some."""

    notes: dict[str, Note]

    def need(self, needs: Needs) -> None:
        for note in self.notes.values():
            note.need(needs)

    def plan(self, changes: ChangeSet) -> None:
        if changes:
            # An approval also writes the receipts of others, whose runs it did not authorise.
            receipts = (receipt.by for receipt in changes.receipts.values())
            written_in = {by.run for by in receipts if by.agent == changes.agent}
            for run in sorted(written_in or self.notes):
                self.notes[run].plan(changes)
