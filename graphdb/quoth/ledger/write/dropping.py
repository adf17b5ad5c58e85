"""Refuses a schema that would leave people's decisions behind without saying so."""

from quoth.format.encoding import shown
from quoth.format.rules import Rules
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.read.reader import Reader
from quoth.model.errors import SchemaViolation
from quoth.model.schema import ANY


def refuse_silent_drops(rules: Rules, catalog: Catalog, head: Reader) -> None:
    """Raise if a new schema lacks a predicate of the one it follows, and decisions stand on it."""
    schema, earlier = rules.schema, catalog.rules.get(rules.schema.follows or "")
    if earlier is None or ANY in schema.predicates or schema.version in catalog.rules:
        return
    named = {*schema.predicates, *schema.drops, *(each.was for each in schema.predicates.values())}
    dropped = earlier.schema.predicates.keys() - named
    if not dropped:
        return
    rows = head.rows(
        "ledger/write/decided",
        versions=[each.version for each in catalog.lineage(earlier.version)],
        predicates=None if ANY in dropped else sorted(dropped),
    )
    if lost := [row for row in rows if row["predicate"] not in named]:
        listed = ", ".join(f"{shown(row['predicate'])} ({row['claims']:,})" for row in lost)
        first = lost[0]["predicate"]
        raise SchemaViolation(
            f"Schema {schema.version} drops predicates whose claims people have judged, corrected "
            f"or retracted: {listed}. If one was renamed, add `was: {first}` to its new name, and "
            f"the decisions are kept. To drop it, add `drops: [{first}]` to the schema. "
            "Nothing was written."
        )
