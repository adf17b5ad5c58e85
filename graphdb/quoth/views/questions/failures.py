"""What a user is told when a question fails while it runs."""

import re

from quoth.model import limits
from quoth.model.errors import InvalidQuestion, LimitExceeded, QuothError
from quoth.store.questions import Failed
from quoth.views import layout
from quoth.views.language.confining import LONG_RANGE

_UNREADABLE = "Some text could not be read as the date, time, duration or pattern that was wanted"
_SENTENCES = {
    "TypeError": "An operator or a function was given a sort of value that it does not take, such "
    "as text for a number. Convert it, as with toFloat(), toString() or date()",
    "ArithmeticError": "A whole number was divided by zero, or grew too large. Test the divisor, "
    "or use toFloat()",
    "ArgumentError": "A function, SKIP or LIMIT was given a value outside its range, such as a "
    "negative length or a month of 13",
    "SyntaxError": _UNREADABLE,
    "SemanticError": _UNREADABLE,
    "ParameterMissing": "A parameter was given no value",
    "UnsupportedOperationError": "It asks for something that Neo4j cannot do with these values",
    "ProcedureCallFailed": "A function, such as date() or duration(), could not use its argument",
    "ExecutionFailed": "Neo4j could not work it out. A common cause is a shortest path whose two "
    "ends are one node: add WHERE a <> b",
    "StackOverFlowError": "A value or a regular expression was nested too deeply",
}
"""By the last word of Neo4j's status code."""

_OTHER = "Neo4j could not work out one of its values. Run its parts one by one to find which"


def failure(error: Failed, *, confined: bool) -> QuothError:
    """Neo4j's message may quote another graph's value, so a `confined` caller does not get it."""
    if LONG_RANGE in str(error):
        return LimitExceeded(
            f"A range has more than {limits.RANGE:,} numbers. Only UNWIND takes a longer one."
        )
    if confined:
        message = f"{_SENTENCES.get(error.status.rpartition('.')[2], _OTHER)} ({error.status})."
    else:
        message = re.sub(rf"\b{layout.PREFIX}", "", str(error))
    return InvalidQuestion(f"The question failed as it ran: {message}")
