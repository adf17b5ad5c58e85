"""Many clients fill in every argument, and send a placeholder for those that they mean to omit."""

from collections.abc import Container
from typing import Any

_PLACEHOLDERS: tuple[object, ...] = (None, "", "null", [])


def meant(tool: str, arguments: dict[str, Any], required: Container[str]) -> dict[str, Any]:
    """The arguments of a call, without the optional ones that hold only a placeholder."""
    if tool != "record":
        return _without_placeholders(arguments, required)
    claims = arguments.get("claims")
    if claims in _PLACEHOLDERS:
        return _one_claim(arguments)
    if isinstance(claims, list):
        claims = [_one_claim(each) if isinstance(each, dict) else each for each in claims]
    return _without_placeholders({**arguments, "claims": claims}, required)


def _one_claim(parts: dict[str, Any]) -> dict[str, Any]:
    """A claim can be about the word "null", or have it as the only object that was sent."""
    objects = [name for name in ("object", "value") if name in parts]
    only_object = objects if len(objects) == 1 else []
    return _without_placeholders(parts, ["subject", "predicate", *only_object])


def _without_placeholders(arguments: dict[str, Any], kept: Container[str]) -> dict[str, Any]:
    return {
        name: value
        for name, value in arguments.items()
        if name in kept or value not in _PLACEHOLDERS
    }
