"""`quoth log`."""

from collections.abc import Sequence

from quoth import query
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import remark, when
from quoth_cli.render import clip, print_table, say

_SHOWN = 20


@command_for("log")
def command(call: Invocation) -> None:
    """List commits, newest first, and the head token to save for a later audit.

    Example: `quoth log --limit 5`
    """
    snapshot = call.snapshot
    if not snapshot.commit:
        remark("No commits.")
        return
    head, commits = snapshot.head_token(), call.items(_SHOWN)
    if call.as_json:
        commits = ({**dict(c), "head": head} if c.commit == snapshot.commit else c for c in commits)
    else:
        say(f"Head of graph {snapshot.graph}: {head}")
    call.show(commits, _print, shown=_SHOWN, more=lambda last: f"add --before {last.commit}.")


def _print(commits: list[query.Commit]) -> None:
    rows = (
        (
            str(commit.commit),
            when(commit.recorded_at),
            _changes(commit),
            *map(_some, (commit.runs, commit.agents, commit.sources, commit.reasons)),
            f"written {when(commit.written_at)}" if commit.backdated else "",
        )
        for commit in commits
    )
    headers = ["Commit", "Recorded", "Changes", "Run", "Agent", "Source", "Reason", "Backdated"]
    print_table(headers, rows)


def _changes(commit: query.Commit) -> str:
    names = ("created", "superseded", "retracted", "erased", "system")
    said = [f"{getattr(commit, name):,} {name}" for name in names if getattr(commit, name)]
    return ", ".join([f"schema {_some(commit.schemas)}", *said] if commit.schemas else said)


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - 2:,} more" if len(names) > 2 else ""
    return ", ".join(clip(name, 40) for name in names[:2]) + more
