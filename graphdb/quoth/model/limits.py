"""The stated limits. Input past one is refused at once, with `LimitExceeded`."""

from quoth.model.errors import InvalidInput, LimitExceeded

NAME = 1_000
"""Characters in a name that Neo4j indexes whole: a source, run, schema version or claim name."""

STATEMENT = 1_000_000
"""Characters in one statement, counted as JSON."""

NESTING = 64
"""Levels of lists and objects within one value."""

INPUTS = 10_000
"""Claims that one claim may derive from, supersede or be about."""

SOURCE_TEXT = 20_000_000
"""Characters in the text of one source."""

LINE = 64_000_000
"""Characters in one line of a file that is read line by line."""

TRANSACTION = 20_000
"""Changes in one transaction, and mentions of one slot in one load."""

DRAFT = 2_000_000
"""Changes in one draft."""

LISTED = 1_000
"""Items that a report lists. The rest are only counted."""

QUESTION = 100_000
"""Characters in a question."""

ROWS, SECONDS = 10_000, 30.0
"""Rows in an answer, and how long its question may run, unless the caller says otherwise."""

RULE_ROWS, RULE_SECONDS = 1_000_000, 300.0
"""The same for a rule."""

ANSWER = 100_000_000
"""Characters in the answer to a question, where each value counts for at least `VALUE`."""

VALUE = 20

RANGE = 1_000_000
"""Numbers in a list that a question makes with `range`, unless UNWIND takes them one by one."""

RECEIPTS = 1_000
"""Claims given with one row of an answer."""


def check(what: str, size: int, limit: int, unit: str = "characters") -> None:
    """Refuse `what` if its size is past the limit."""
    if size > limit:
        raise LimitExceeded(f"{what} has {size:,} {unit}; the limit is {limit:,}.")


def not_negative(**numbers: int | None) -> None:
    """Refuse a negative limit, depth or the like, by the name of its argument."""
    for name, number in numbers.items():
        if number is not None and number < 0:
            raise InvalidInput(f"The {name} cannot be negative.")


def countable(**numbers: int | None) -> None:
    """As `not_negative`, for numbers that are added up and must still fit Neo4j's integers."""
    for name, number in numbers.items():
        if number is not None and not 0 <= number < 10**18:
            raise InvalidInput(f"`{name}` must be zero or more, with at most 18 digits.")
