"""What differs between two versions of a claim."""

import json
from collections.abc import Iterator
from typing import Any

from rich.text import Text

from quoth import Claim
from quoth_cli.output import short
from quoth_cli.render import clip, valid_text


def changes(old: Claim, new: Claim) -> Iterator[Text]:
    """A line for each part of the content that was added, removed or changed."""
    if old.erased or new.erased:
        return
    before, after = _parts(old), _parts(new)
    for part in {**before, **after}:
        name, was, now = clip(part[1]), before.get(part), after.get(part)
        if part not in before:
            yield Text(f"+ {name}: {_shown(now)}", "green")
        elif part not in after:
            yield Text(f"- {name}: {_shown(was)}", "red")
        elif json.dumps(was, sort_keys=True) != json.dumps(now, sort_keys=True):
            yield Text(f"~ {name}: {_shown(was)} -> {_shown(now)}", "yellow")


def _shown(value: Any) -> str:
    return clip(json.dumps(value, ensure_ascii=False))


def _parts(claim: Claim) -> dict[tuple[str, str], Any]:
    names = ("subject", "predicate", "object", "kind", "key", "quote", "span", "rule")
    own = {name: getattr(claim, name) for name in names}
    own["valid"] = valid_text(claim) or None
    own["derived from"] = [short(id) for id in claim.derived_from] or None
    parts = {("claim", name): value for name, value in own.items() if value is not None}
    return parts | {("field", name): value for name, value in claim.fields.items()}
