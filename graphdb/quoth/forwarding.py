"""Lets a function of a snapshot or a repository run on a team's server, where the graph is."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_F = TypeVar("_F", bound=Callable[..., Any])


class Remote:
    """Takes the place of the database in the handles of a repository that is on a server."""

    def forward(self, function: Callable[..., Any], handle: Any, /, *args: Any, **more: Any) -> Any:
        raise NotImplementedError


def is_remote(handle: object) -> bool:
    """Whether a snapshot, a repository, a reader or a writer reaches its graph through a server."""
    return isinstance(_database(handle), Remote)


def forwarded(function: _F) -> _F:
    """Given a remote handle as its first argument, the function is carried out by the server.

    The server knows it from `api/table.py` or, if it is not public, `api/remote/supporting.py`.
    """
    if getattr(function, "is_forwarded", False):
        return function

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        if not args:
            bound = inspect.signature(function).bind(**keywords)
            args, keywords = bound.args, bound.kwargs
        if isinstance(database := _database(args[0]), Remote):
            return database.forward(call, *args, **keywords)
        return function(*args, **keywords)

    call.is_forwarded = True  # type: ignore[attr-defined]
    return cast(_F, call)


def _database(handle: object) -> object:
    inner = getattr(handle, "_reader", None) or getattr(handle, "_writer", handle)
    return getattr(inner, "database", None)
