"""Gives a command the arguments and flags of an operation in the table, and calls that."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

import typer

import quoth
from quoth import Repository, Snapshot
from quoth.api import OPERATIONS, Operation, pin
from quoth.api.parameters import REQUIRED, SIGNED, SUPPLIED, Parameter, parameters_of
from quoth_cli import options
from quoth_cli.hints import mistaken, what_next
from quoth_cli.output import emit, remark
from quoth_cli.progress import progress_bar
from quoth_cli.receipt import RunFlag, in_run
from quoth_cli.render import say

_FLAGS = {
    **{name: name.removesuffix("s") for name in ("sources", "extractors", "skip_commits")},
    "entities": "entity",
    "schema_version": "schema",
}
_METAVARS = {
    **dict.fromkeys(("id", "ids", "claim", "claims", "run"), "ID"),
    **dict.fromkeys(("reason", "note"), "TEXT"),
    **{name: name.upper() for name in ("kind", "status", "digest", "uri", "revision")},
    **dict.fromkeys(("key", "ignore", "text"), "COLUMN"),
    **dict.fromkeys(("start_at", "skip_commits", "before"), "COMMIT"),
    "after": "LAST",
    **dict.fromkeys(("as_of", "since"), "WHEN"),
    "date_format": "FORMAT",
    "delimiter": "CHARACTER",
    "entities": "COLUMN[=TYPE]",
    "max_retract": "N",
    "unwrap": "REGEX",
    "expect": "TOKEN",
    "schema_version": "VERSION",
    "timeout": "SECONDS",
}
_LEAST = {"limit": 1, "budget": 1, "max_hops": 1, "before": 1, "depth": 0, "offset": 0}
_SCOPE = {"graph": options.Graph, "as_of": options.AsOf, "draft": options.Draft}

_Command = Callable[..., None]


@dataclass
class Invocation:
    """One use of a command. Call it to carry the operation out with the arguments `given`.

    It connects when it first needs to, so wrong usage is refused with no database.
    """

    operation: Operation
    given: dict[str, Any]
    scope: dict[str, Any]
    as_json: bool
    _stack: ExitStack

    @cached_property
    def graph(self) -> Repository:
        """The graph itself, whatever `--draft` says."""
        return self._stack.enter_context(quoth.connect(graph=self.scope["graph"]))

    @cached_property
    def repo(self) -> Repository:
        """The graph or, with `--draft`, that draft of it. To be read, a draft must be open."""
        if self.draft is None:
            return self.graph
        if self.operation.reads:
            pin(self.graph, draft=self.draft)
        return self.graph.draft(self.draft)

    @property
    def draft(self) -> str | None:
        return self.scope.get("draft")

    def place(self, commit: int | None) -> str:
        """Where a write went: "commit 7", or "draft next"."""
        return f"draft {self.draft}" if self.draft else f"commit {commit}"

    @cached_property
    def snapshot(self) -> Snapshot:
        """The moment that the flags ask for. For a write, that of its first use."""
        if not self.operation.reads:
            return self.repo.now()
        pinned = options.pin(self.graph, **{k: v for k, v in self.scope.items() if k != "graph"})
        self._stack.enter_context(mistaken(pinned, self.given.get("id") or self.given.get("claim")))
        return pinned

    def __call__(self, **changed: Any) -> Any:
        handle = self.snapshot if self.operation.reads else self.repo
        return self.operation.function(handle, **self.given | changed)

    def chosen(self, *names: str) -> int:
        """How many of these arguments were given."""
        return sum(self.given[name] is not None for name in names)

    def watched(self, title: str, **changed: Any) -> Any:
        """Call it under a progress bar."""
        with progress_bar(title) as progress:
            return self(progress=progress, **changed)

    def tell(self, result: object, sentence: str) -> None:
        """Print a result as JSON, or else say this to a person."""
        emit(result) if self.as_json else say(sentence)

    def show(
        self,
        items: Iterable[Any],
        draw: Callable[[list[Any]], object],
        *,
        shown: int | None = None,
        none: str = "",
        more: str | Callable[[Any], str] = "raise --limit.",
    ) -> bool:
        """Print a list as JSON, or else `draw` its first `shown` items. Says if it had any.

        `--limit` overrules `shown`. `more` says how to see the rest, perhaps from the last item.
        """
        items, limit, last = iter(items), self.given.get("limit"), None
        if self.as_json:
            for last in islice(items, limit):
                emit(last)
        elif listed := list(islice(items, limit or shown)):
            draw(listed)
            last = listed[-1]
            if next(items, None):
                remark(f"There are more: {more if isinstance(more, str) else more(last)}")
        if last is None and none:
            remark(none)
        return last is not None

    def items(self, shown: int, **changed: Any) -> Any:
        """The operation's list, read no further than `show` needs it."""
        given, limit = self.given | changed, self.given["limit"]
        if self.operation.limited:
            given["limit"] = limit if self.as_json else (limit or shown) + 1
        else:
            del given["limit"]
        return self.operation.function(self.snapshot, **given)


def command_for(
    name: str,
    *,
    arguments: Mapping[str, str] = {},
    without: Collection[str] = (),
    also: Iterable[Callable[..., Any]] = (),
    panels: Mapping[str, str] = {},
) -> Callable[[_Command], _Command]:
    """Make a command of a function whose first parameter is an `Invocation`.

    The command takes the operation's parameters, `without` those named, and the function's own.
    An own parameter replaces the operation's of the same name, and a dataclass stands for its
    fields. Positional parameters are arguments. So are `arguments`, which gives their metavars.
    `also` has the functions and dataclasses to which the operation hands further keywords.
    `panels` gives the names of the parameters under each heading of the help.
    """
    operation = OPERATIONS[name]
    panel_of = {name: panel for panel, names in panels.items() for name in names.split()}

    def decorate(function: _Command) -> _Command:
        own = dict(list(inspect.signature(function).parameters.items())[1:])
        types: dict[str, Any] = {name: each.annotation for name, each in own.items()}
        groups = {name: types[name] for name in own if is_dataclass(own[name].annotation)}
        offered = dict(operation.parameters)
        for other in also:
            offered |= parameters_of(other, operation.meanings)
        if operation.paging:
            offered.setdefault("limit", Parameter("limit", int | None, None, "At most this many."))
        left_out = {*without, *SUPPLIED, *operation.scope, *own}
        offered = {name: each for name, each in offered.items() if name not in left_out}
        flags = {
            name: _flag(p, arguments.get(name), panel_of.get(name), operation.reads)
            for name, p in offered.items()
        }
        for each in own.values():
            group = groups.get(each.name)
            expanded = inspect.signature(group).parameters.values() if group else [each]
            flags |= {p.name: (p.annotation, p.default) for p in expanded}
        if takes_run := operation.role == "review" and "run" not in without:
            flags["run"] = RunFlag, None
        flags |= {name: (_SCOPE[name], None) for name in operation.scope}
        if operation.drafts and operation.writes:
            flags["draft"] = options.IntoDraft, None
        flags["as_json"] = options.Json, False

        def command(**values: Any) -> None:
            given = {name: _parsed(each, values[name]) for name, each in offered.items()}
            scope = {name: values[name] for name in operation.scope}
            for name, group in groups.items():
                values[name] = group(**{each.name: values[each.name] for each in fields(group)})
            with ExitStack() as stack:
                call = Invocation(operation, given, scope, values["as_json"], stack)
                if takes_run and values["run"] is not None:
                    stack.enter_context(in_run(call.repo, values["run"], given.get("agent")))
                function(call, **{name: values[name] for name in own})
                if call.draft and operation.writes and not given.get("dry_run"):
                    what_next(call.graph, call.draft)

        command.__name__, command.__doc__ = function.__name__, function.__doc__
        command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=d, annotation=kind)
                for name, (kind, d) in flags.items()
            ]
        )
        return command

    return decorate


def _flag(
    parameter: Parameter, argument: str | None, panel: str | None, reads: bool
) -> tuple[Any, Any]:
    """A parameter's annotation for Typer, and its default."""
    name, (spelled, default) = parameter.name, parameter.spelled()
    settings: dict[str, Any] = {"help": parameter.meaning, "case_sensitive": False}
    settings["rich_help_panel"] = panel
    if parameter.item:
        spelled = list[str] if default is REQUIRED else list[str] | None
        if isinstance(parameter.default, str):
            settings["help"] += f" Default: `{parameter.default}`."
    if name in _LEAST:
        settings |= {"min": _LEAST[name], "max": 10**12 if name == "limit" else None}
    if name in SIGNED and not reads:
        settings |= {"envvar": "QUOTH_AGENT", "show_envvar": False}
        settings["help"] += " Default: QUOTH_AGENT."
    if argument or parameter.positional:
        metavar = argument or _METAVARS.get(name, name.upper())
        return Annotated[spelled, typer.Argument(metavar=metavar, **settings)], default
    flag = "--" + _FLAGS.get(name, name).replace("_", "-")
    return Annotated[spelled, typer.Option(flag, metavar=_metavar(parameter), **settings)], default


def _metavar(parameter: Parameter) -> str | None:
    by_type = {datetime: "TIME", str: "NAME", int: "N", float: "NUMBER"}
    found = (word for kind, word in by_type.items() if kind in parameter.members)
    return _METAVARS.get(parameter.name) or next(found, "NAME" if parameter.item else None)


def _parsed(parameter: Parameter, value: Any) -> Any:
    if parameter.item and parameter.choices and value:
        value = [word.strip() for each in value for word in each.split(",")]
    return parameter.parse(value or None if parameter.name == "agent" else value)
