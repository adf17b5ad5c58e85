"""Shows the planner a graph as it would be if some held changes were written."""

from dataclasses import replace

from quoth.format import nodes, slots
from quoth.format.encoding import present
from quoth.format.ids import ID_DIGITS, could_be_id
from quoth.ledger.held.documents import source_id
from quoth.ledger.held.steps import Held, Placed
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.state import Found, KnownSource, Needs, Refutation, Said, StoredClaim


def with_held_schemas(catalog: Catalog, held: Held) -> Catalog:
    new = [rules for rules in held.schemas() if rules.version not in catalog.rules]
    return catalog.with_rules(new) if new else catalog


def overlaid(found: Found, needs: Needs, held: Held) -> Found:
    """What was found of the graph, with what `held` adds to it and changes in it."""
    if not held.pages:
        return found
    sources = found.sources | _sources(needs, held)
    claims = {claim.id: claim for claim in found.claims()}
    wanted = [
        *held.changes("slot", needs.slots),
        *held.changes("id", needs.ids | needs.references),
        *held.changes("name", needs.names | needs.references),
    ]
    for reference in needs.references - claims.keys():
        if could_be_id(reference) and len(reference) < ID_DIGITS:
            wanted += held.starting(reference)
    new = {each.change.id: _claim(each) for each in wanted}
    claims = new | claims
    _follow_links(claims, held)
    runs = held.documents("run") if needs.runs else []
    return replace(
        found,
        catalog=with_held_schemas(found.catalog, held),
        claims=lambda: map(replace, claims.values()),
        sources=sources,
        runs=found.runs | {each["run"] for each in runs},
        parents=found.parents | {each["run"]: each["parent"] for each in runs if each["parent"]},
    )


def _sources(needs: Needs, held: Held) -> dict[str, KnownSource]:
    names = {key.removeprefix(f"{needs.graph}/").partition("\n")[0] for key in needs.sources}
    found = {}
    for each in held.versions(names):
        known = KnownSource(each.id, each.digest, each.source.text, each.source.produced_by)
        for meant in (each.digest or "", None):
            found[nodes.source_version(needs.graph, each.source.name, meant)] = known
    return found


def _claim(placed: Placed) -> StoredClaim:
    change, by = placed.change, placed.change.by
    statement = change.statement
    assert statement
    cited = KnownSource(source_id(by.source.name, by.source.digest), by.source.digest, None)
    receipt = present(extractor=by.extractor, agent=by.agent, reason=by.reason)
    return StoredClaim(
        statement.id,
        placed.place,
        statement.kind,
        statement.slot,
        slots.with_inputs(statement.fingerprint, list(statement.inputs)),
        statement.content.get("name"),
        by.rules.version,
        made_by_name=change.by_name and bool(change.ends),
        restores=change.restores is not None and change.restores not in change.ends,
        said=Said(statement.content, by.source, cited, receipt, None, None),
    )


def _follow_links(claims: dict[str, StoredClaim], held: Held) -> None:
    """End and restore the claims as the held changes do, and add the corrections of them."""
    fresh = list(claims)
    while endings := held.acting_on(fresh):
        fresh = []
        for id, ending in endings.items():
            _end(claims[id], ending)
            if ending.change.by_name and ending.change.id not in claims:
                claims[ending.change.id] = _claim(ending)
                fresh.append(ending.change.id)
            new, old = claims[ending.change.id if ending.change.by_name else id], claims[id].said
            if new.id != id and new.said and old:
                new.said = new.said._replace(corrected=old.corrected or old.content)
    for id, restoring in held.acting_on(claims, ending=False).items():
        claims[id].restored_by = restoring.change.id
    for claim in claims.values():
        last = claims.get((claim.said and claim.said.correction) or claim.id, claim)
        while last.ended_by_name and last.successor in claims:
            last = claims[last.successor]
        if claim.said and last is not claim and last.status == "active":
            claim.said = claim.said._replace(correction=last.id)


def _end(claim: StoredClaim, ending: Placed) -> None:
    if claim.status != "active":
        return
    change, successor = ending.change, ending.change.statement
    claim.status = "superseded" if successor else "retracted"
    claim.successor, claim.ended_by_name = successor.id if successor else None, change.by_name
    if change.by_name and not change.restores and claim.said and claim.fingerprint:
        saying = slots.saying(claim.said.content, claim.fingerprint)
        if not successor or slots.saying(successor.content, claim.fingerprint) != saying:
            claim.refuted = Refutation(ending.commit, saying)
