"""Recognises a row that differs from a stored claim only in spelling, such as 97 and 97.0."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from quoth.format import slots
from quoth.format.encoding import canonical
from quoth.ledger.plan.encoding import Encoded
from quoth.ledger.plan.state import Needs, State, StoredClaim

Spellings = Callable[[Any], Sequence[Any]]
"""Gives the other spellings of a value that are not worth a new claim."""

_MIXTURES = 64
"""Past this many combinations, all the values of a statement are respelled in the same way."""


class Equivalents:
    """Fingerprints are of exact spellings, so each other spelling of a row is tried in turn."""

    def __init__(self, spellings: Spellings, *, again: bool) -> None:
        self._spellings, self._again = spellings, again

    def need(self, encoded: Encoded, needs: Needs) -> None:
        """Where a predicate holds many objects, each spelling of one has a slot of its own."""
        if not encoded.single and "entity" not in encoded.content:
            for value in self._others(encoded.content.get("object")):
                needs.statement(_with(encoded, value, encoded.content.get("fields")), slot=True)

    def known(self, encoded: Encoded, state: State) -> Encoded:
        """The statement in a spelling that the graph has for it, or else as it is."""
        stored = _stored(encoded, state)
        if not stored and (encoded.single or "entity" in encoded.content):
            return encoded
        if any(claim.status == "active" and _equal(claim, encoded) for claim in stored):
            return encoded
        content = encoded.content
        entity = "entity" in content
        said = [None if entity else content.get("object"), content.get("fields")]
        corrected = encoded if any(_equal(claim, encoded) for claim in stored) else None
        for value, fields in self._others(said):
            other = _with(encoded, content["object"] if entity else value, fields)
            for claim in _stored(other, state):
                if _equal(claim, other) and claim.status == "active":
                    return other
                if _equal(claim, other) and (claim.ended_by_name or self._again):
                    corrected = corrected or other
        return corrected or encoded

    def _others(self, value: Any) -> Iterator[Any]:
        choices = [[leaf, *self._spellings(leaf)] for leaf in _leaves(value)]
        if prod(map(len, choices)) <= _MIXTURES:
            mixtures = list(product(*choices))[1:]
        else:
            mixtures = [tuple(_as(kind, each) for each in choices) for kind in (int, float)]
        for leaves in mixtures:
            yield _rebuilt(value, iter(leaves))


def _as(kind: type, spellings: list[Any]) -> Any:
    return next((each for each in reversed(spellings) if type(each) is kind), spellings[0])


def _stored(encoded: Encoded, state: State) -> list[StoredClaim]:
    stored = state.slots.get(encoded.slot, [])
    named = state.names.get(encoded.content.get("name", ""))
    return [*stored, named] if named else stored


def _equal(claim: StoredClaim, encoded: Encoded) -> bool:
    same = (claim.fingerprint or "").startswith(encoded.fingerprint)
    return same and claim.schema == encoded.by.rules.version


def _with(encoded: Encoded, value: Any, fields: Any) -> Encoded:
    given = {"object": value, "fields": fields}
    content = encoded.content | {part: given[part] for part in given if part in encoded.content}
    text, slot, by = canonical(content), encoded.slot, encoded.by
    if not encoded.single:
        slot = slots.slot("many", encoded.kind, content, by.source.name, by.extractor)
    return replace(
        encoded, content=content, text=text, slot=slot, fingerprint=slots.fingerprint(text)
    )


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _leaves(member)
    else:
        yield value


def _rebuilt(value: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(value, dict):
        return {key: _rebuilt(member, leaves) for key, member in value.items()}
    if isinstance(value, list):
        return [_rebuilt(member, leaves) for member in value]
    return next(leaves)
