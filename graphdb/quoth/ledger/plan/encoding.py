"""Validation: a statement and its receipt are encoded, before any lock is taken."""

from dataclasses import dataclass
from typing import Any

from quoth.format import slots
from quoth.format.encoding import Document, canonical, random_hex, shown
from quoth.format.ids import ID_DIGITS
from quoth.format.rules import Rules
from quoth.ledger.plan.catalog import Catalog
from quoth.model import limits
from quoth.model.claim import QuoteMatch
from quoth.model.errors import InvalidInput, LimitExceeded, SchemaViolation
from quoth.model.provenance import Source
from quoth.model.schema import Predicate
from quoth.model.statement import Statement
from quoth.model.times import stamp

SETTLED = "settled"
"""In a `quote_match`, says that the source was searched when the statement was first planned."""


@dataclass(frozen=True, slots=True, eq=False)
class Attribution:
    """A receipt with nothing left out."""

    source: Source
    run: str
    rules: Rules
    agent: str | None = None
    extractor: str | None = None
    reason: str | None = None


@dataclass(slots=True)
class Encoded:
    """A valid statement in stored form. `text` is its `content`, encoded.

    `id` is the id that it gets if it is written. `single` says that its slot holds one value.
    `quote_match` keeps how its quote matched, with the id of the stored source that was searched.
    """

    id: str
    by: Attribution
    kind: str
    content: Document
    text: str
    slot: str
    fingerprint: str
    single: bool
    inputs: tuple[str, ...] = ()
    quote_match: tuple[str, QuoteMatch | None] | None = None


def encode(
    statement: Statement, by: Attribution, catalog: Catalog | None, id: str | None = None
) -> Encoded:
    """Check a statement. With no catalog it is quoth's own, and may be a system claim."""
    if statement.kind == "system" and catalog is not None:
        raise InvalidInput('Claims of kind "system" are written by quoth alone.')
    content = _content(statement)
    text = _text(content)
    declared = _declaration(statement, by.rules, catalog)
    if declared.object == "entity" and statement.object is not None:
        # "entity" sorts first among the keys, so the text need not be encoded again.
        content["entity"] = True
        text = '{"entity":true,' + text[1:]
    limits.check("A statement", len(statement.derived_from), limits.INPUTS, "inputs")
    return Encoded(
        random_hex(ID_DIGITS) if id is None else id,
        by,
        statement.kind,
        content,
        text,
        slots.slot(declared.cardinality, statement.kind, content, by.source.name, by.extractor),
        slots.fingerprint(text),
        declared.cardinality != "many" or statement.key is not None,
        statement.derived_from,
    )


def _content(statement: Statement) -> Document:
    content: Document = {"subject": statement.subject, "predicate": statement.predicate}
    if statement.object is not None:
        content["object"] = statement.object
    if statement.fields:
        content["fields"] = statement.fields
    if statement.key is not None:
        content["key"] = statement.key
    if statement.name is not None:
        content["name"] = statement.name
    if statement.valid_from is not None:
        content["valid_from"] = stamp(statement.valid_from)
    if statement.valid_to is not None:
        content["valid_to"] = stamp(statement.valid_to)
    if statement.quote is not None:
        content["quote"] = statement.quote
    if statement.span is not None:
        content["span"] = list(statement.span)
    if statement.rule is not None:
        content["rule"] = statement.rule
    return content


def _text(content: Document) -> str:
    try:
        text = canonical(content)
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        raise InvalidInput("The text holds half of a surrogate pair: it is not Unicode.") from None
    except ValueError:
        raise InvalidInput("A number is NaN, infinite or too long; JSON cannot hold it.") from None
    limits.check("A statement", len(text), limits.STATEMENT)
    # Counting brackets is far quicker than walking, and clears almost every statement.
    if text.count("[") + text.count("{") > limits.NESTING:
        values = [content.get("object"), *content.get("fields", {}).values()]
        if max(map(_depth, values)) > limits.NESTING:
            raise LimitExceeded(f"A value is nested more than {limits.NESTING} levels deep.")
    return text


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _declaration(statement: Statement, rules: Rules, catalog: Catalog | None) -> Predicate:
    declared = rules.schema.predicate(statement.predicate)
    if declared is None:
        faults = [f"{shown(statement.predicate)} is not a predicate of schema {rules.version}."]
    elif not (faults := _faults(statement, rules, declared)):
        return declared
    for other in catalog.own() if catalog else ():
        fitting = other.schema.predicate(statement.predicate)
        if (
            catalog
            and catalog.follows(other.version, rules.version)
            and fitting
            and not _faults(statement, other, fitting)
        ):
            faults.append(f"It fits schema {other.version}: record it under that.")
            break
    raise SchemaViolation(" ".join(faults))


def _faults(statement: Statement, rules: Rules, declared: Predicate) -> list[str]:
    return list(rules.faults(declared, statement.predicate, statement.object, statement.fields))
