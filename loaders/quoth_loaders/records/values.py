"""The values of typed containers, as JSON values."""

import math
from base64 import b64encode
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any


def plain(value: Any) -> Any:
    """A JSON value. Times become ISO 8601, and NaN, which stands for a missing number, null."""
    match value:
        case None | str() | int():
            return value
        case float():
            return None if math.isnan(value) else value
        case datetime() if value.tzinfo:
            return value.astimezone(UTC).isoformat().removesuffix("+00:00") + "Z"
        case date() | time():
            return value.isoformat()
        case Decimal() if value == value.to_integral_value():
            return int(value)
        case Decimal():
            return float(value) if Decimal(repr(float(value))) == value else str(value)
        case bytes():
            return b64encode(value).decode()
        case list() | tuple():
            return [plain(member) for member in value]
        case dict():
            return {str(key): plain(member) for key, member in value.items()}
    return str(value)
