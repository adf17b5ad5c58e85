"""The tools that read. Their docstrings are what the agent is told."""

from collections import deque
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from quoth import InvalidInput, NotFound, Snapshot, explain, query
from quoth.beliefs.doubting import unbelieved
from quoth.model.claim import Status
from quoth.model.statement import Kind
from quoth.query import recalling
from quoth.search import Hit
from quoth_server.mcp import results
from quoth_server.mcp.arguments import AsOf, Id, Limit, Offset, Work
from quoth_server.mcp.connection import Connection
from quoth_server.mcp.results import Result, brief

_BUDGET = results.RESULT // 6
"""A token is three bytes, and JSON can double them."""


@dataclass
class ReadTools:
    connection: Connection

    def context(
        self,
        question: Annotated[str, Field(description="A whole question, in plain words.")],
        budget: Annotated[int, Field(ge=20, le=_BUDGET, description="In tokens.")] = 2000,
        work: Work | None = None,
        as_of: AsOf = None,
    ) -> Result:
        """Get what you need to answer a question or start a task: believed facts, found by
        following links, and passages, each with a numbered citation. Try this first. Give the
        claim ids and source names that you rely on to `usage_used`."""
        client, snapshot = self.connection.client, self.connection.pin(as_of)
        mode = "text" if client.mode == "text" else "hybrid"
        asked = {"question": question, "budget": budget, "mode": mode, "work": work}
        found = client.service.context(snapshot, record=True, **asked)
        return brief(found, include={"commit", "warnings"}) | {"text": found.text}

    def search(
        self,
        text: Annotated[str, Field(description='Plain words, or a "quoted phrase".')],
        work: Work | None = None,
        only: Literal["claims", "sources"] | None = None,
        source: str | None = None,
        limit: Limit = 10,
        as_of: AsOf = None,
    ) -> Result:
        """Find current claims and passages of sources, best first. Search before you start a task,
        and before you record something. Do not rely on a claim marked `believed: false`. A hit
        marked `misleading` has often led work to fail; its `standing` also counts versions that
        said something else, and `own_standing` does not. Give the ids of the hits that you rely on
        to `usage_used`."""
        client, snapshot = self.connection.client, self.connection.pin(as_of)
        found = client.service.search(
            snapshot, text, mode=client.mode, only=only, source=source, work=work, limit=limit
        )
        hits = [_hit(hit) for hit in found.hits]
        return brief(found, include={"commit", "warnings"}) | {"hits": hits}

    def claims(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | int | float | bool | None = None,
        source: str | None = None,
        run: str | None = None,
        kind: Literal[Kind, "all"] = "fact",
        status: Literal[Status, "all"] = "active",
        after: str | None = None,
        limit: Limit = 20,
        as_of: AsOf = None,
    ) -> Result:
        """List the claims that match every filter exactly, oldest first. They are what each source
        said, and may disagree. If the result says `more`, call again with the last id as
        `after` and the result's `commit` as `as_of`."""
        snapshot = self.connection.pin(as_of)
        found = recalling.claims(
            snapshot,
            subject=subject,
            predicate=predicate,
            object=object,
            source=source,
            run=run,
            kind=None if kind == "all" else kind,
            status=None if status == "all" else status,
            after=after,
            limit=limit + 1,
        )
        listed = results.claims(snapshot, found)
        return {"commit": snapshot.commit, "claims": listed[:limit], "more": len(listed) > limit}

    def show(
        self,
        id: Annotated[str | None, Field(description="The id of a claim or a source.")] = None,
        source: Annotated[str | None, Field(description="Or a source's name.")] = None,
        offset: Offset = 0,
        as_of: AsOf = None,
    ) -> Result:
        """Read one claim, or the text of one source, in full: other tools cut long values short.
        What is very long comes as `text` in parts; give `next_offset` as `offset` for the next."""
        snapshot = self.connection.pin(as_of)
        if (id is None) == (source is None):
            raise InvalidInput("Give either `id` or `source`.")
        try:
            claim = None if id is None else snapshot.get(id)
        except NotFound:
            claim = None
        if claim:
            whole = claim.model_dump(mode="json", exclude_defaults=True)
            whole |= results.doubt(unbelieved(snapshot, [claim]).get(claim.id))
            part = results.window(results.text(whole), offset)
            short = not offset and "next_offset" not in part
            return {"commit": snapshot.commit} | ({"claim": whole} if short else part)
        try:
            held = recalling.held_source(snapshot, source, id)
            version = held or query.source(snapshot, source, id=id)
        except NotFound:
            if id is None:
                raise
            raise NotFound(f"No claim or source has the id {id}. Find one with `search`.") from None
        about = brief(version, include={"id", "name", "digest", "uri"})
        part = {} if version.text is None else results.window(version.text, offset)
        return {"commit": snapshot.commit, "source": about} | part

    def history(self, id: Id, limit: Limit = 20, as_of: AsOf = None) -> Result:
        """List the versions of a claim, newest first, with who recorded each and why. If the result
        says `more`, call again with the last id, and its `commit` as `as_of`."""
        snapshot = self.connection.pin(as_of)
        newest = deque(recalling.history(snapshot, id), maxlen=limit + 1)
        listed = results.claims(snapshot, reversed(newest))
        return {"commit": snapshot.commit, "claims": listed[:limit], "more": len(listed) > limit}

    def why(self, id: Id, limit: Limit = 20, as_of: AsOf = None) -> Result:
        """Explain a claim: the claims that it was derived from, by which rules, back to the
        sources. Use it to judge whether to trust a claim. `hidden` counts what `limit` left out."""
        snapshot = self.connection.pin(as_of)
        if snapshot.draft:
            return _why_in_draft(snapshot, id, limit)
        found = explain.why(snapshot, id, limit=limit)
        return {
            "commit": found.commit,
            "claims": results.claims(snapshot, (node.claim for node in found.nodes)),
            "sources": [brief(each) for each in found.sources],
            "hidden": brief(found.hidden),
        }

    def impact(
        self,
        claim: Id | None = None,
        source: str | None = None,
        run: str | None = None,
        limit: Limit = 20,
        as_of: AsOf = None,
    ) -> Result:
        """Show what rests on one claim, source or run: the claims derived from it, and the work
        that it informed, with outcomes. Use it before you supersede or retract."""
        snapshot = self.connection.pin(as_of)
        found = explain.impact(snapshot, claim=claim, source=source, run=run, limit=limit)
        return brief(found, include={"commit", "total", "active", "total_uses"}) | {
            "claims": results.claims(snapshot, (node.claim for node in found.nodes)),
            "uses": [results.use(each) for each in found.uses],
        }

    def schema_list(self, version: str | None = None, offset: Offset = 0) -> Result:
        """List the schema versions, newest first, with the names of their predicates. Give
        `version` for each predicate's rules. If the result says `more`, call again with an
        `offset`. You need no schema to `record`."""
        snapshot = self.connection.pin(None)
        schemas = [each for each in reversed(snapshot.schemas()) if version in (None, each.version)]
        if version is None:
            listed = [
                brief(each, exclude={"predicates"})
                | {"predicates": results.clip([*each.predicates])}
                for each in schemas[offset : offset + 50]
            ]
            return {
                "commit": snapshot.commit,
                "schemas": listed,
                "more": len(schemas) > offset + 50,
            }
        if not schemas:
            raise NotFound(f"Schema {version} is not defined. Leave out `version` to list them.")
        declared = list(schemas[0].predicates.items())[offset:]
        rules = [{"name": results.clip(name)} | brief(each) for name, each in declared[:50]]
        return {"commit": snapshot.commit, "predicates": rules, "more": len(declared) > 50}


def _why_in_draft(snapshot: Snapshot, id: str, limit: int) -> Result:
    basis = list(recalling.basis(snapshot, snapshot.get(id)))
    cited = {each.provenance.source_id: each.provenance.source for each in basis[:limit]}
    return {
        "commit": snapshot.commit,
        "claims": results.claims(snapshot, basis[:limit]),
        "sources": [{"id": id, "name": name} for id, name in cited.items()],
        "hidden": {"claims": len(basis) - limit} if len(basis) > limit else {},
    }


def _hit(hit: Hit) -> Result:
    found: Result = {"type": hit.type, "id": hit.id, "score": round(hit.score, 3)}
    if hit.claim:
        found |= results.claim(hit.claim) | results.doubt(hit.explanation)
    if hit.source:
        found |= brief(hit.source, include={"name", "text", "span", "page"})
    for name, standing in {"standing": hit.standing, "own_standing": hit.own_standing}.items():
        if standing:
            found[name] = brief(standing, include={"uses", "success_rate", "verdict"})
    return found | brief(hit, include={"misleading"})
