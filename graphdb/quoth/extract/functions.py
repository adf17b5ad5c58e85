"""Reads text with a function of the user's own."""

import inspect
import sys
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from quoth.extract.method import Call, Findings, digest, event_loop
from quoth.model.errors import InvalidInput
from quoth.model.load import Rejected
from quoth.model.schema import Schema
from quoth.model.statement import Statement

Function = Callable[
    [str, Schema], Iterable[Statement] | Awaitable[Iterable[Statement]] | AsyncIterable[Statement]
]


class OwnFunction:
    """The function's name stands for the model, and the code of its module for the prompt."""

    def __init__(self, function: Function, schema: Schema) -> None:
        if not callable(function):
            raise InvalidInput(f"Expected a function, not {type(function).__name__}.")
        self._function, self._schema = function, schema
        named: Any = function
        while isinstance(named, partial):
            named = named.func
        named = inspect.unwrap(named)
        if not inspect.isroutine(named):
            named = type(named)
        self.model = f"{named.__module__}:{named.__qualname__}"
        self.prompt = digest(_code(named))
        self.details = {"function": self.model, "code": self.prompt}

    @contextmanager
    def opened(self) -> Iterator[Callable[[Call], Findings]]:
        with event_loop() as wait_for:

            def read(call: Call) -> Findings:
                given: Any = self._function(call.chunk.text, self._schema)
                if inspect.isawaitable(given) or isinstance(given, AsyncIterable):
                    given = wait_for(_awaited(given))
                if isinstance(given, Statement | str | Mapping) or not isinstance(given, Iterable):
                    raise InvalidInput(
                        f"{self.model} must return or yield statements, and it returned "
                        f"{type(given).__name__}. For none, return an empty list."
                    )
                return [_checked(each) for each in given]

            yield read


def _code(named: Any) -> str:
    """The whole module, since helpers and constants matter too. A notebook has no such file."""
    for holder in (sys.modules.get(named.__module__), named):
        with suppress(OSError, TypeError):
            return inspect.getsource(holder)  # type: ignore[arg-type]
    return ""


async def _awaited(given: Awaitable[Any] | AsyncIterable[Any]) -> Any:
    return [each async for each in given] if isinstance(given, AsyncIterable) else await given


def _checked(given: object) -> Statement | Rejected:
    if isinstance(given, Statement):
        return given
    return Rejected(where="", message=f"Expected a Statement, not {type(given).__name__}.")
