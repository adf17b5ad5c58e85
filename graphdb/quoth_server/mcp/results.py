"""Keeps results small enough for a model's context, and says what that left out."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from quoth import Claim, Snapshot
from quoth.beliefs.doubting import unbelieved
from quoth.usage import Use

Result = dict[str, Any]

RESULT = 24_000
"""Characters in the JSON of one result."""

VALUE = 1_000
"""Characters of one value in a list. `show` gives the rest."""

_RECEIPT = {"source", "run", "schema_version", "agent", "extractor", "reason"}


def text(value: object) -> str:
    return json.dumps(to_jsonable_python(value), ensure_ascii=False, separators=(",", ":"))


def clip(value: Any) -> Any:
    """The value if it is short, else the start of it, as text."""
    if len(text(value)) <= VALUE:
        return value
    whole = value if isinstance(value, str) else text(value)
    start = _fitting(whole, VALUE)
    return f"{start}… [{len(whole) - len(start):,} more characters]"


def brief(model: BaseModel, **only: Any) -> Result:
    """A value's fields, clipped, without those that are at their default."""
    fields = model.model_dump(mode="json", exclude_defaults=True, **only)
    return {name: clip(value) for name, value in fields.items()}


def claim(found: Claim) -> Result:
    receipts = {"provenance": found.provenance, "retracted_by": found.retracted_by}
    return brief(found, exclude=set(receipts)) | {
        name: brief(receipt, include=_RECEIPT) for name, receipt in receipts.items() if receipt
    }


def claims(snapshot: Snapshot, found: Iterable[Claim]) -> list[Result]:
    """Claims to list. One that is active, and yet not believed, says so."""
    listed = list(found)
    doubts = unbelieved(snapshot, listed)
    return [claim(each) | doubt(doubts.get(each.id)) for each in listed]


def doubt(explanation: str | None) -> Result:
    return {"believed": False, "explanation": clip(explanation)} if explanation else {}


def use(found: Use) -> Result:
    about = {"id": found.entry.id, "title": clip(found.entry.title)}
    return brief(found, include={"work", "documents", "outcome", "note"}) | about


def window(whole: str, offset: int) -> Result:
    """As much of a text as fits in a result, from an offset on."""
    part = _fitting(whole[offset:], RESULT * 2 // 3)
    end = offset + len(part)
    return {"text": part, "length": len(whole)} | ({"next_offset": end} if end < len(whole) else {})


def fit(result: Result) -> Result:
    """Shorten the longest lists from their ends until the result fits, and count what went."""
    lists = {name: value for name, value in result.items() if isinstance(value, list)}
    while len(text(result)) > RESULT and any(lists.values()):
        longest = max(lists, key=lambda name: len(text(lists[name])) if lists[name] else 0)
        lists[longest].pop()
        left_out = result.setdefault("left_out", {})
        left_out[longest] = left_out.get(longest, 0) + 1
        result["more"] = True
    return result


def _fitting(whole: str, size: int) -> str:
    """The start of a text, such that its JSON, escapes included, is within a size."""
    part = whole[:size]
    while len(text(part)) > size + 2:
        part = part[: len(part) * 9 // 10]
    return part
