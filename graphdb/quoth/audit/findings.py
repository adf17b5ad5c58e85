"""What an audit reports, and what to do about each kind of finding."""

from typing import Literal

from quoth.model.base import Frozen

Code = Literal[
    "schema_violation",
    "edited",
    "missing",
    "forged",
    "wrong_link",
    "no_receipt",
    "two_receipts",
    "fork",
    "cycle",
    "wrong_status",
    "broken_chain",
    "wrong_head",
    "cut_tail",
    "rewritten",
    "unrecorded_erasure",
    "incomplete_erasure",
    "quote_not_found",
    "same_run",
]
Severity = Literal["error", "warning", "notice"]
Node = Literal["claim", "receipt", "source", "run", "schema", "entity", "commit", "head"]

_RESTORE = "Import an earlier export into a new graph, and load what came after it."
_REMEDIES: dict[Code, str] = {
    "schema_violation": "Undo the patch, and supersede the claim under a schema that allows it.",
    "edited": "Put back what an earlier export holds. To change a claim, supersede it.",
    "missing": _RESTORE,
    "forged": "Delete the node. If what it says is true, record that through quoth.",
    "wrong_link": "Delete the link that was added, or put back the one that was there.",
    "no_receipt": "Attach the receipt that an earlier export names. If none does, delete it.",
    "two_receipts": "Delete the ATTACHED_TO link that an earlier export does not name.",
    "fork": "Delete the link whose other end has a finding of its own.",
    "cycle": "Delete the link that runs against the order of writing.",
    "wrong_status": "Set the status and label that the links give. quoth reads the links.",
    "broken_chain": _RESTORE,
    "wrong_head": "Stop writing. Set the head from the last sound commit, or import an export.",
    "cut_tail": "Check that the token is this graph's. If so, import an export that reaches it.",
    "rewritten": "Check that the token is this graph's. If so, import an export that matches it.",
    "unrecorded_erasure": "Put the content back from an earlier export; then use `quoth erase`.",
    "incomplete_erasure": "Someone put erased content back. Erase it again with `quoth erase`.",
    "quote_not_found": "Read the source. If it does not support the claim, retract the claim.",
    "same_run": "Nothing is wrong with it as stored. Review it, or undo the run: `quoth revert`.",
}
_SEVERITIES: dict[Code, Severity] = {"quote_not_found": "warning", "same_run": "notice"}


class Finding(Frozen):
    """One thing that an audit found. Only the severity "error" means that the graph was changed.

    `node` and `id` say where. `claim` repeats the id if that is a claim; `run` and `source` are
    then what its receipt says.
    """

    code: Code
    severity: Severity
    node: Node
    id: str | None = None
    claim: str | None = None
    commit: int | None = None
    run: str | None = None
    source: str | None = None
    cause: str
    remedy: str


class Audit(Frozen):
    """How an audit ended. The counts are complete, even where `findings` was cut at a limit.

    `commits` and `claims` were checked in full. `head` is the token to keep, if the graph is `ok`.
    """

    graph: str
    commit: int
    head: str | None
    ok: bool
    commits: int
    claims: int
    errors: int
    warnings: int
    notices: int
    findings: tuple[Finding, ...]


def finding(code: Code, node: Node, id: object, commit: object, cause: str) -> Finding:
    """A finding about a node whose id and commit may themselves have been tampered with."""
    name = None if id is None else str(id)
    return Finding(
        code=code,
        severity=_SEVERITIES.get(code, "error"),
        node=node,
        id=name,
        claim=name if node == "claim" else None,
        commit=commit if type(commit) is int else None,
        cause=cause,
        remedy=_REMEDIES[code],
    )


def quoted(value: object) -> str:
    """A stored value of any type, cut short for a message."""
    text = f'"{value}"' if isinstance(value, str) else str(value)
    return text if len(text) <= 80 else text[:77] + "..."
