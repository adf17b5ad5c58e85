"""The handle that a block of code has on its own run."""

import inspect
import json
import os
from collections.abc import Awaitable, Callable
from functools import partial, update_wrapper
from typing import Any, ParamSpec, TypeVar

from pydantic import JsonValue

from quoth.ledger.plan.runs import Describe, checked, reading
from quoth.ledger.write.context import Enclosing, entered, inside
from quoth.ledger.write.runs.contracts import Contract
from quoth.ledger.write.writer import Writer
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, InvalidInput
from quoth.model.provenance import Source
from quoth.model.run import Check, Run

_P = ParamSpec("_P")
_T = TypeVar("_T")


class OpenRun:
    """A run that is under way. Get one from `Repository.run`. It is safe across threads.

    `checks` holds the checks made so far; after the block, the declared contract's is the last.
    """

    def __init__(self, writer: Writer, run: Run) -> None:
        self._writer, self._run = writer, run
        self._outputs: JsonValue = None
        self._over = False
        self._shared = False
        self._unchanged: set[int] = set()
        others = {around.graph: around for around in reversed(entered())}
        others.pop(writer.graph, None)
        self._within = (Enclosing(run.id, run.agent, writer.graph), *others.values())
        self.checks: list[Check] = []

    def __repr__(self) -> str:
        return f"OpenRun(id={self.id!r}, graph={self._writer.graph!r})"

    @property
    def id(self) -> str:
        return self._run.id

    @property
    def agent(self) -> str | None:
        return self._run.agent

    @property
    def parent(self) -> str | None:
        return self._run.parent

    @property
    def outputs(self) -> JsonValue:
        """The run's result, recorded when it ends. A value that cannot be stored is refused."""
        return self._outputs

    @outputs.setter
    def outputs(self, value: JsonValue) -> None:
        if self._over:
            raise Conflict(f"Run {self.id} has ended. Set its outputs inside its block.")
        Describe(Run(id=self.id, status="completed", outputs=value))
        self._outputs = value

    def consulted(self, *read: Claim | Source | str) -> None:
        """Record that the run read these claims or sources. Text is taken as a claim's id."""
        claims = [each.id if isinstance(each, Claim) else each for each in read]
        ids = [each for each in claims if isinstance(each, str)]
        sources = [each for each in read if isinstance(each, Source)]
        if len(ids) + len(sources) != len(read):
            raise InvalidInput("A run consults claims, their ids or sources. Unpack a list with *.")
        if read:
            self._writer.write([reading(self._run, "consulted", ids, sources)])

    def called(
        self,
        service: str,
        *,
        request: JsonValue,
        response: JsonValue,
        uri: str | None = None,
        produced_by: str | None = None,
    ) -> Source:
        """Record a call to a service as a source, and return it for the receipts of what it says.

        Text is kept as it is, so that quotes from it match. `produced_by` is the effect that made
        the call, if one did.
        """
        text = f"Request:\n{_text(request)}\n\nResponse:\n{_text(response)}\n"
        if produced_by:
            # Two effects can get the same answer, and a source links back to only one.
            text = f"Effect: {produced_by}\n\n{text}"
        source = Source(name=service, uri=uri, text=text, produced_by=produced_by)
        self._writer.write([reading(self._run, "called", sources=[source])])
        return source

    def check(self, contract: dict[str, JsonValue], *, name: str = "contract") -> Check:
        """Hold the outputs so far against a JSON Schema. The check is recorded, pass or fail."""
        check = Contract(contract, name).check(self._outputs)
        self._writer.write([checked(self._run, check)])
        self.checks.append(check)
        return check

    def wrap(self, function: Callable[_P, _T]) -> Callable[_P, _T]:
        """The function, made to run inside this run in whatever thread, task or process calls it.

        The result can be pickled if the function can.
        """
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise InvalidInput(
                "A generator runs in the run of whoever iterates over it. Wrap that function."
            )
        self._shared = True
        call = _start_inside if inspect.iscoroutinefunction(function) else _call_inside
        wrapper: Callable[..., Any] = partial(call, self._within, function)
        return update_wrapper(wrapper, function)

    def environment(self) -> dict[str, str]:
        """This process's environment, changed to put a child in this run and graph."""
        self._shared = True
        inherited = {name: value for name, value in os.environ.items() if name != "QUOTH_AGENT"}
        agent = {"QUOTH_AGENT": self.agent} if self.agent else {}
        return {**inherited, **agent, "QUOTH_RUN": self.id, "QUOTH_GRAPH": self._writer.graph}


open_runs: dict[tuple[Writer, str], OpenRun] = {}
"""The runs of this process that are under way, by writer and id."""


def found_unchanged(writer: Writer, run: str, place: int) -> None:
    """Tell a run, if it is open here, of a claim that it recorded again. It notes it as it ends."""
    if handle := open_runs.get((writer, run)):
        handle._unchanged.add(place)


def _text(value: JsonValue) -> str:
    if isinstance(value, str):
        return value
    try:
        return json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"A request or response must be text or JSON: {error}.") from None


def _call_inside(
    runs: tuple[Enclosing, ...], function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Any:
    with inside(*runs):
        result = function(*args, **kwargs)
    return _await_inside(runs, result) if inspect.iscoroutine(result) else result


async def _start_inside(
    runs: tuple[Enclosing, ...], function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Any:
    return await _await_inside(runs, function(*args, **kwargs))


async def _await_inside(runs: tuple[Enclosing, ...], started: Awaitable[_T]) -> _T:
    with inside(*runs):
        return await started
