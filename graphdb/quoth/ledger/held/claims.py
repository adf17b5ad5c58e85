"""Shows held changes as the claims that they would be, if they were the next commit."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from quoth.ledger.held.documents import source_id
from quoth.ledger.held.steps import Held
from quoth.ledger.plan.planned import PlannedChange
from quoth.model.claim import Claim
from quoth.model.pages import find_quote, page_at
from quoth.model.provenance import Receipt


def as_held(
    stored: Collection[Claim], ids: Collection[str], held: Held, commit: int
) -> list[Claim]:
    """The stored claims, and the held ones with these ids, as they would be at a commit."""
    written = held.draft and held.draft.written_at
    when = datetime.fromisoformat(written) if written else datetime.now(UTC)
    known = {claim.id for claim in stored}
    new = [each.change for each in held.changes("id", ids) if each.change.id not in known]
    claims = _with_pages([_new_claim(change, commit, when) for change in new], held)
    return _ended([*stored, *claims], held, commit, when)


def at_paths(claims: Collection[Claim], paths: dict[str, str]) -> list[Claim]:
    """The claims, whose receipts call each source by its path."""

    def moved(claim: Claim) -> Claim:
        for role in ("provenance", "retracted_by"):
            if (by := getattr(claim, role)) and (path := paths[by.stored_name]) != by.source:
                first = None if path == by.stored_name else by.stored_name
                by = by.model_copy(update={"source": path, "first_name": first})
                claim = claim.model_copy(update={role: by})
        return claim

    return list(map(moved, claims))


def _with_pages(claims: list[Claim], held: Held) -> list[Claim]:
    """Pages in the texts that are held too. The reader finds those in the graph's texts."""
    quoting = {c.provenance.source for c in claims if c.quote_match in ("exact", "whitespace")}
    texts = {(it.source.name, it.digest): it.source.text for it in held.versions(quoting)}

    def paged(claim: Claim) -> Claim:
        source = claim.provenance.source
        text = texts.get((source, claim.provenance.source_digest))
        span = (
            text
            and claim.quote_match != "not_found"
            and (claim.span or (claim.quote and find_quote(claim.quote, text)))
        )
        if not (text and span):
            return claim
        return claim.model_copy(update={"page": page_at(source, text, span[0])})

    return list(map(paged, claims))


def _new_claim(change: PlannedChange, commit: int, when: datetime) -> Claim:
    """The claim that a change makes, before anything has ended it."""
    statement = change.statement
    assert statement
    said = {part: value for part, value in statement.content.items() if part != "entity"}
    return Claim(
        **{"fields": {}, **said},
        id=statement.id,
        kind=statement.kind,
        status="active",
        commit=commit,
        recorded_at=when,
        provenance=_receipt(change, commit),
        supersedes=tuple(sorted(change.ends)),
        restores=change.restores,
        derived_from=statement.inputs,
        quote_match=statement.quote_match and statement.quote_match[1],
    )


def _ended(claims: Collection[Claim], held: Held, commit: int, when: datetime) -> list[Claim]:
    """The claims, with the status that the held changes would leave each in."""
    endings = held.acting_on([claim.id for claim in claims if claim.status == "active"])

    def ended(claim: Claim) -> Claim:
        change = endings[claim.id].change
        how: dict[str, Any] = {"status": "superseded", "superseded_by": change.id}
        if change.statement is None:
            how = {"status": "retracted", "retracted_by": _receipt(change, commit)}
        return claim.model_copy(update={**how, "ended_commit": commit, "ended_at": when})

    return [ended(claim) if claim.id in endings else claim for claim in claims]


def _receipt(change: PlannedChange, commit: int) -> Receipt:
    by = change.by
    return Receipt(
        id=f"{commit}.0",
        source=by.source.name,
        source_id=change.cited or source_id(by.source.name, by.source.digest),
        source_digest=by.source.digest or None,
        run=by.run,
        schema_version=by.rules.version,
        agent=by.agent,
        extractor=by.extractor,
        reason=by.reason,
    )
