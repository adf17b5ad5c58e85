"""Which beliefs a view shows."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from quoth.format.encoding import canonical
from quoth.ledger import Snapshot, chosen_kinds
from quoth.model.errors import InvalidInput
from quoth.model.statement import Kind, Kinds
from quoth.model.times import ValidAt, utc

Without = tuple[str, frozenset[str]]
"""A source's name, and the only extractors whose claims from that source count."""


@dataclass(frozen=True)
class Lens:
    """The beliefs of some `kinds` that hold at `valid_at`. None is the snapshot's own moment.

    `without` leaves claims out before beliefs are formed, so that a rule does not see what it or a
    later rule yields.
    """

    kinds: tuple[Kind, ...] = ("fact",)
    valid_at: ValidAt | None = None
    without: Without | None = None

    @classmethod
    def of(cls, kind: Kinds, valid_at: ValidAt | None) -> Self:
        """The lens that a user's arguments ask for."""
        if not (valid_at is None or valid_at == "any" or isinstance(valid_at, datetime)):
            raise InvalidInput(f'valid_at takes a datetime or "any", not {valid_at!r:.80}.')
        kinds: list[Any] = chosen_kinds(kind)
        if "system" in kinds:
            raise InvalidInput("System claims give no beliefs, so no view can show them.")
        moment = utc(valid_at) if isinstance(valid_at, datetime) else valid_at
        return cls(tuple(sorted(kinds)), moment)

    @classmethod
    def of_family(cls, family: str, moment: datetime) -> Self:
        """The lens of a `family` that shows this moment, unless the family shows every period."""
        kinds, every_period = json.loads(family)
        return cls(tuple(kinds), "any" if every_period else moment)

    def at(self, snapshot: Snapshot) -> Self:
        """The same lens, with the snapshot's moment filled in if it names no other."""
        return self if self.valid_at else replace(self, valid_at=snapshot.moment)

    @property
    def moment(self) -> datetime | None:
        """The one moment that it shows, or None for every period. Call `at` first."""
        assert self.valid_at
        return None if isinstance(self.valid_at, str) else self.valid_at

    @property
    def family(self) -> str:
        """What lenses share if a view can be moved from one to the other."""
        return canonical([sorted(set(self.kinds)), self.valid_at == "any"])


def visible(without: Without | None, source: str, extractor: str | None) -> bool:
    """Whether claims from this source name and extractor count."""
    return without is None or source != without[0] or extractor in without[1]
