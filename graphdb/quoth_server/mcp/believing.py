"""The tools that read beliefs. Their docstrings are what the agent is told."""

from dataclasses import dataclass
from itertools import islice

from quoth import beliefs, query
from quoth.beliefs import Belief
from quoth_server.mcp.arguments import AsOf, Limit, Offset, Scalar, ValidAt, time
from quoth_server.mcp.connection import Connection
from quoth_server.mcp.results import Result, brief

_IDS = 5
_SHOWN = {"subject", "predicate", "fields", "valid_from", "valid_to", "disputed", "decided_by"}


@dataclass
class BeliefTools:
    connection: Connection

    def entity(
        self, name: str, valid_at: ValidAt = None, limit: Limit = 30, as_of: AsOf = None
    ) -> Result:
        """Show what is believed of one thing, under any of its names: its own `beliefs`, and the
        `incoming` ones that point at it. If the result says `more`, narrow it with `beliefs`."""
        snapshot, moment = self.connection.pin(as_of), time(valid_at)
        own = list(beliefs.beliefs(snapshot, subject=name, valid_at=moment, limit=limit + 1))
        incoming = list(islice(beliefs.incoming(snapshot, name, valid_at=moment), limit + 1))
        if not own and not incoming:
            # It raises if there is no such entity, and suggests near names.
            query.entity(snapshot, name, limit=1)
        canonical = beliefs.canonical(snapshot, name)
        return {
            "commit": snapshot.commit,
            "name": canonical,
            "aliases": [each for each in beliefs.spellings(snapshot, name) if each != canonical],
            "beliefs": [_belief(each) for each in own[:limit]],
            "incoming": [_belief(each) for each in incoming[:limit]],
            "more": max(len(own), len(incoming)) > limit,
        }

    def beliefs(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        object: Scalar = None,
        disputed: bool = False,
        valid_at: ValidAt = None,
        offset: Offset = 0,
        limit: Limit = 20,
        as_of: AsOf = None,
    ) -> Result:
        """List what is held to be true, once names are merged, claims judged wrong are dropped and
        conflicts are decided. Prefer it to `claims` when you want the answer. Each belief has the
        ids of its best `claims`, and any `rivals` that lost. If the result says `more`, call again
        with the number that you have so far as `offset`, and its `commit` as `as_of`."""
        snapshot = self.connection.pin(as_of)
        found = beliefs.beliefs(
            snapshot,
            subject=subject,
            predicate=predicate,
            object=object,
            disputed=disputed,
            valid_at=time(valid_at),
            limit=offset + limit + 1,
        )
        listed = [_belief(each) for each in islice(found, offset, None)]
        return {"commit": snapshot.commit, "beliefs": listed[:limit], "more": len(listed) > limit}


def _belief(belief: Belief) -> Result:
    shown = brief(belief, include={*_SHOWN, "object", "entity", "support"})
    shown["claims"] = belief.claims[:_IDS]
    if belief.rivals:
        shown["rivals"] = [
            brief(rival, exclude={"claims"}) | {"claims": rival.claims[:_IDS]}
            for rival in belief.rivals[:_IDS]
        ]
    return {name: value for name, value in shown.items() if value != {}}
