"""An operation's parameters: their types and meanings, and how a flag or a request spells them."""

import inspect
from collections import abc
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from quoth.model.times import parse_as_of, parse_time, parse_valid_at

REQUIRED = inspect.Parameter.empty

SUPPLIED = ("confined", "read_only")
"""Parameters that a server sets from what it knows of the request. A client never gives them."""

SIGNED = ("agent", "reviewer")
"""Parameters of a write that name who makes it."""

_MEANINGS = {
    "after": "Go on after this subject.",
    "agent": "Who is responsible.",
    "at": "Record it as of a past time.",
    "depth": "Leave out deeper levels.",
    "digest": "Only this version of the source.",
    "dry_run": "Show what it would do, and write nothing.",
    "id": "A claim's id, its start, or its name.",
    "kind": "Such as `candidate`, or `all` for every kind but `system`. It repeats.",
    "limit": "At most this many.",
    "offset": "Pass over this many.",
    "predicate": "Only this predicate.",
    "reason": "Why, for whoever reads this later.",
    "revision": "Refuse if the draft is no longer at this revision.",
    "run": "The process or task.",
    "subject": "Only this subject.",
    "valid_at": "Only what is said to hold at this time.",
    "work": "A name for the piece of work, such as org/repo#14.",
    "wrong": "Also record the verdict `wrong`, which holds against other extractors.",
}
LISTS = (list, abc.Collection, abc.Iterable, abc.Sequence)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    default: Any = REQUIRED
    meaning: str = ""
    positional: bool = False

    @property
    def members(self) -> tuple[Any, ...]:
        """The types of which it takes any one."""
        return members(self.type)

    @property
    def item(self) -> Any:
        """If it takes several values, the type of one. Else None."""
        return next((get_args(m)[0] for m in self.members if get_origin(m) in LISTS), None)

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that it takes, if its type lists any. For a list, `all` stands for None."""
        literals = (m for m in members(self.item or self.type) if get_origin(m) is Literal)
        words = tuple(word for literal in literals for word in get_args(literal))
        return (*words, "all") if words and self.item and NoneType in self.members else words

    def spelled(self) -> tuple[Any, Any]:
        """Its type and default where times are text, and where a list is left out or given."""
        spelled: Any
        if self.item:
            item = Literal[self.choices] if self.choices else self.item
            spelled, default = list[item], None  # type: ignore[valid-type]
        elif datetime in self.members:
            spelled, default = str, None
        else:
            kinds = [each for each in self.members if each is not NoneType]
            spelled, default = str if str in kinds else reduce(or_, kinds), self.default
        if self.default is REQUIRED:
            return spelled, REQUIRED
        return (spelled | None if default is None else spelled), default

    def parse(self, given: Any) -> Any:
        """The argument that a value of the `spelled` type stands for."""
        if given is None or (given == [] and self.default is not REQUIRED):
            return self.default
        if self.item:
            given = [given] if isinstance(given, str) else given
            return None if "all" in self.choices and "all" in given else given
        if datetime in self.members and int in self.members:
            return parse_as_of(given)
        if datetime in self.members:
            return parse_valid_at(given) if self.choices else parse_time(given)
        return given


SCOPE = {
    "graph": Parameter("graph", str | None, None, "The graph."),
    "as_of": Parameter(
        "as_of", str | None, None, "A commit number or a time. A bare date means its end."
    ),
    "draft": Parameter(
        "draft", str | None, None, "Write into this draft, or read as if it were approved."
    ),
}
"""What an operation's `scope` can name. `graph` chooses the repository, and `pin` does the rest.
A write goes to `repo.draft(draft)`."""


def members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def parameters_of(
    function: Callable[..., Any], meanings: Mapping[str, str] = {}
) -> dict[str, Parameter]:
    """A function's parameters after its handle, or a dataclass's fields. None is a callback."""
    meanings = {**_MEANINGS, **meanings}
    return {
        p.name: Parameter(
            p.name, p.annotation, p.default, meanings.get(p.name, ""), p.kind < p.KEYWORD_ONLY
        )
        for p in list(inspect.signature(function).parameters.values())[
            not inspect.isclass(function) :
        ]
        if p.kind is not p.VAR_KEYWORD
        and all(get_origin(member) is not abc.Callable for member in members(p.annotation))
    }


def result_of(function: Callable[..., Any], *, item: bool) -> Any:
    returned = inspect.signature(function).return_annotation
    return get_args(returned)[0] if item and get_origin(returned) else returned
