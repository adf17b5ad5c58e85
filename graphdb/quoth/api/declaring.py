"""What the table says of an operation, and how that makes it a method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from types import MethodType
from typing import Any, Literal, TypeVar, cast

from quoth.api.paging import Paging
from quoth.api.parameters import Parameter, parameters_of, result_of
from quoth.forwarding import forwarded

Role = Literal["read", "draft", "review", "write"]
"""Each role may do all that those before it may. `draft` may write, but only into drafts."""

_F = TypeVar("_F", bound=Callable[..., Any])


class Later:
    """Stands for a module, or for a name in it, that is imported only when it is needed."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> "Later":
        return Later(f"{self._path}.{name}")

    def _imported(self) -> Any:
        first, *rest = self._path.split(".")
        found = import_module(first)
        for name in rest:
            found = getattr(found, name, None) or import_module(f"{found.__name__}.{name}")
        return found


@dataclass(eq=False)
class Operation:
    """A function whose first argument is a snapshot or a repository, and how it is offered.

    `role` is the least that a token needs. With None, no server carries it out: it reads the
    caller's files, or needs the database's password. `route` is its path under /api, if it has
    one. `paging` is for a list. `meanings` describes the parameters that `parameters.py` does not.
    With `drafts`, it can read through a draft, or write into one. `on_repository` marks a read of
    what belongs to no commit, such as the list of drafts.
    """

    target: Callable[..., Any] | Later
    role: Role | None
    route: str | None = None
    paging: Paging | None = None
    meanings: Mapping[str, str] = field(default_factory=dict)
    name: str = ""
    drafts: bool = False
    on_repository: bool = False

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, handle: object, owner: type) -> Callable[..., Any]:
        return self.function if handle is None else MethodType(self.function, handle)

    @cached_property
    def function(self) -> Callable[..., Any]:
        found = self.target._imported() if isinstance(self.target, Later) else self.target
        return forwarded(found) if self.role else found

    @property
    def target_name(self) -> str:
        """The function's own name, which is known without importing it."""
        target = self.target
        return target._path.rpartition(".")[2] if isinstance(target, Later) else target.__name__

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Those that a caller can give as data: not the handle, and no callback."""
        return parameters_of(self.function, self.meanings)

    @cached_property
    def result(self) -> Any:
        """The type that it returns or, if it has `paging`, the type of one item."""
        return result_of(self.function, item=self.paging is not None)

    @property
    def limited(self) -> bool:
        """Whether it gives a list, and takes a `limit` on the items of that."""
        return bool(self.paging and "limit" in self.parameters and not self.paging.own_limit)

    @property
    def reads(self) -> bool:
        """Whether it takes a snapshot."""
        return self.role == "read" and not self.on_repository

    @property
    def writes(self) -> bool:
        return self.role != "read"

    @property
    def role_in_draft(self) -> Role | None:
        """The least that a token needs if it names a draft."""
        return "draft" if self.drafts and self.role == "write" else self.role

    @property
    def scope(self) -> tuple[str, ...]:
        """The parameters with which every surface chooses its handle. See `parameters.SCOPE`."""
        return (*["as_of"] * self.reads, *["draft"] * self.drafts, "graph")


# To a type checker, each of these gives its function back, so the method keeps its signature.


def read(
    function: _F,
    route: str | None = None,
    paging: Paging | None = None,
    *,
    drafts: bool = False,
    **meanings: str,
) -> _F:
    """Declare an operation on a snapshot."""
    return cast(_F, Operation(function, "read", route, paging, meanings, drafts=drafts))


def look(function: _F, route: str | None = None, **meanings: str) -> _F:
    """Declare an operation on a repository that writes nothing."""
    return cast(_F, Operation(function, "read", route, None, meanings, on_repository=True))


def write(
    function: _F,
    route: str | None = None,
    role: Role = "write",
    *,
    drafts: bool = False,
    **meanings: str,
) -> _F:
    """Declare an operation on a repository."""
    return cast(_F, Operation(function, role, route, None, meanings, drafts=drafts))


def local(function: _F, *, drafts: bool = False, **meanings: str) -> _F:
    """Declare an operation on a repository that no server carries out for a client."""
    return cast(_F, Operation(function, None, None, None, meanings, drafts=drafts))
