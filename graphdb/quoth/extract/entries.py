"""Makes statements of the entries in a model's answer, and drops their bad optional parts."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from quoth.extract.chunks import Chunk
from quoth.extract.dates import iso_date
from quoth.extract.placing import MISQUOTED
from quoth.extract.quotes import as_written
from quoth.format.encoding import shown
from quoth.format.rules import Rules
from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth.model.schema import Schema
from quoth.model.statement import Statement
from quoth.model.times import parse_time

_NOTHING = ("null", "none", "nil", "undefined")
"""Models write these words for no object. One that is in the quote may be a name, and stays."""


class EntryReader:
    def __init__(self, schema: Schema) -> None:
        self._rules = Rules.of(schema)

    def statement(self, entry: Any, chunk: Chunk) -> Statement | Rejected:
        """What an entry says about a chunk. The load checks it against the schema."""
        if not isinstance(entry, dict):
            message = f"Expected a statement, not {json.dumps(entry)[:80]}."
            return Rejected(where="", message=message)
        subject, predicate, object, quote = (
            _stripped(entry.get(part)) for part in ("subject", "predicate", "object", "quote")
        )
        quote = quote if isinstance(quote, str) else ""
        object = None if _is_nothing(object, quote) else object
        valid_from, valid_to = _period(entry.get("valid_from"), entry.get("valid_to"))
        names = [each for each in (subject, object) if isinstance(each, str)]
        own = as_written(quote, chunk.text, names) or as_written(quote, chunk.context, names)
        try:
            if isinstance(object, str) and object.lower() in ("", "n/a"):
                raise InvalidInput(f"{subject} {predicate}: The model gave no value.")
            statement = Statement(
                subject="" if subject is None or _is_nothing(subject, quote) else subject,
                predicate=predicate,
                object=object,
                fields=self._fields(entry.get("fields"), predicate, object),
                valid_from=valid_from,
                valid_to=valid_to,
                quote=own,
            )
        except InvalidInput as error:
            message, code = str(error), error.code
        else:
            if own:
                return statement
            fault = f"The quote {shown(quote)} is not in the text." if quote else "It has no quote."
            message, code = f"{subject} {predicate} {shown(object)}: {fault}", MISQUOTED
        subject, predicate = (p if isinstance(p, str) and p else None for p in (subject, predicate))
        return Rejected(where="", message=message, code=code, subject=subject, predicate=predicate)

    def _fields(self, given: Any, predicate: Any, object: Any) -> dict[str, Any]:
        """The required fields, and those of the others that have a value and fit the schema."""
        declared = self._rules.schema.predicate(predicate) if isinstance(predicate, str) else None
        if declared is None or not isinstance(given, dict):
            return {}
        required = {name: given[name] for name in declared.required if name in given}

        def faults(fields: dict[str, Any]) -> list[str]:
            return list(self._rules.faults(declared, predicate, object, required | fields))

        return required | {
            name: value
            for name, value in given.items()
            if value not in (None, "null") and faults({name: value}) == faults({})
        }


def says_the_same(one: Any, other: Any) -> bool:
    """Whether two entries have one subject, predicate and object."""
    parts = ("subject", "predicate", "object")
    return all(_stripped(one.get(part)) == _stripped(other.get(part)) for part in parts)


def _stripped(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _is_nothing(value: Any, quote: str) -> bool:
    if not isinstance(value, str):
        return False
    word = value.lower()
    return word in _NOTHING and not re.search(rf"(?i)\b{word}\b", quote)


def _period(start: Any, end: Any) -> tuple[datetime | None, datetime | None]:
    valid_from, valid_to = _time(start, end=False), _time(end, end=True)
    if valid_from and valid_to and valid_to <= valid_from:
        return None, None
    return valid_from, valid_to


def _time(given: Any, *, end: bool) -> datetime | None:
    """None for what is no date, such as "present", or is ambiguous, such as 01/02/2024."""
    with suppress(InvalidInput):
        return parse_time(iso_date(str(given)) or str(given), end=end)
    return None
