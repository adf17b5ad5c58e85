"""A change to what a claim says, given as only the parts that differ."""

from collections.abc import Sequence

from pydantic import Field, JsonValue

from quoth.model.base import Input, Moment, Name, Text
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput, MissingReceipt
from quoth.model.provenance import Provenance, Source
from quoth.model.statement import Kind, Statement


class Correction(Input):
    """What to change in a claim. Give it to `supersede` in place of a whole statement.

    A part that is left out stays as it was, and one that is given as None is cleared. `fields` are
    added to the old ones, and `unset` names those to remove. The old `name` is never kept.

    The receipt needs only a run: the source version, extractor and schema stay too, so that a later
    load of that source finds the correction. If it cites another source, the old extractor and
    quote are left behind.
    """

    subject: Text | None = None
    predicate: Text | None = None
    object: JsonValue = None
    fields: dict[str, JsonValue] = Field(default_factory=dict)
    unset: tuple[str, ...] = ()
    kind: Kind | None = None
    key: Text | None = None
    valid_from: Moment | None = None
    valid_to: Moment | None = None
    quote: str | None = None
    span: tuple[int, int] | None = None
    rule: Text | None = None
    derived_from: tuple[Name, ...] = ()
    name: Name | None = None


def corrected(
    olds: Sequence[Claim], correction: Correction, given: Provenance
) -> tuple[Statement, Provenance]:
    """The statement and receipt that replace some claims. The content starts from the first."""
    old = olds[0]
    parts, was = {**dict(old.statement), "name": None}, old.provenance
    if given.source is None:
        _agree("source", "--source", {claim.provenance.source for claim in olds})
    if given.schema_version is None:
        _agree("schema", "--schema", {claim.provenance.schema_version for claim in olds})
    source = given.source or Source(name=was.stored_name, digest=was.source_digest or "")
    source = Source(name=source) if isinstance(source, str) else source

    extractor = given.extractor
    cited = given.source
    if source.name in (was.source, was.stored_name):
        cited = source.model_copy(update={"name": was.stored_name})
        extractor = extractor or was.extractor
    else:
        parts.update(quote=None, span=None)

    changed = {name: getattr(correction, name) for name in correction.model_fields_set - {"unset"}}
    if "quote" in changed or source.digest not in (None, was.source_digest or ""):
        parts["span"] = None
    if changed.get("derived_from") == ():
        parts["rule"] = None
    parts |= changed
    parts["fields"] = {**_without(old, correction.unset), **correction.fields}

    version = given.schema_version or was.schema_version
    kept = {"source": cited, "extractor": extractor, "schema_version": version}
    return Statement.model_validate(parts), given.model_copy(update=kept)


def _agree(part: str, flag: str, values: set[str]) -> None:
    if len(values) > 1:
        raise MissingReceipt(
            f"The claims differ in their {part}: {', '.join(sorted(values))}. "
            f"Name the merged claim's {part} ({flag} on the command line). Nothing was written."
        )


def _without(claim: Claim, names: Sequence[str]) -> dict[str, JsonValue]:
    for name in names:
        if name not in claim.fields:
            raise InvalidInput(
                f'Claim {claim.id} has no field "{name}" to unset. '
                f"It has: {', '.join(claim.fields) or 'none'}."
            )
    return {name: value for name, value in claim.fields.items() if name not in names}
