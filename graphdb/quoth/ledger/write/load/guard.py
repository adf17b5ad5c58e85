"""Guards against a load that ends more than its user meant it to."""

import re
from collections import Counter
from typing import NamedTuple

from quoth.ledger.plan.planned import Scope
from quoth.ledger.write.load.options import Load
from quoth.ledger.write.load.tally import LoadTally
from quoth.model.errors import InvalidInput
from quoth.model.load import Folder

_FEW = 2
"""A source may lose this many claims, however few it has."""


class Allowance(NamedTuple):
    """How many claims a load may retract: a number or, if `percent`, a share of those there are."""

    amount: float
    percent: bool

    @classmethod
    def parse(cls, given: int | str) -> "Allowance":
        if not (found := re.fullmatch(r"([0-9]{1,18})|([0-9]{1,3}(?:\.[0-9]+)?) ?%", str(given))):
            raise InvalidInput(
                "--max-retract takes a number of claims, such as 100, or a share, such as 10%."
            )
        return cls(float(found[1] or found[2]), percent=bool(found[2]))

    def of(self, total: int) -> float:
        return self.amount * total / 100 if self.percent else self.amount


def excess(options: Load, tally: LoadTally, had: Counter[Scope]) -> str | None:
    """How a load loses too much, if it does. `had` counts the active claims of its sources."""
    if options.max_retract is not None:
        allowance = Allowance.parse(options.max_retract)
        retracted, total = tally.counts["retracted"], had.total()
        if retracted <= allowance.of(total) or (allowance.percent and allowance.amount >= 100):
            return None
        return (
            f"The load would retract {retracted:,} of its source's {total:,} claims, and "
            f"--max-retract is {options.max_retract}."
        )
    gone = set(options.gone)
    sizes = {
        scope: (n, n + tally.gained[scope]) for scope, n in had.items() if scope[0] not in gone
    }
    if isinstance(folder := options.provenance and options.provenance.source, Folder):
        # One document may well leave a folder, or lose most of what it said.
        sizes = {(folder.name, None): (had.total(), had.total() + tally.gained.total())}
    for (source, _), (before, after) in sizes.items():
        if 2 * after < before and (before - after > _FEW or (options.is_table and not after)):
            return f"The load would leave {source} with {after:,} of its {before:,} claims."
    return None
