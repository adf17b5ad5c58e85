"""An operation's arguments and result as JSON that gives the same Python values back.

REST's routes are shaped for people, and cannot say everything: that a limit is None, or that a
parameter of a question is a date. This form can, so that another process can carry a call out.
"""

import inspect
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime, time
from functools import cache, reduce
from operator import or_
from os import PathLike
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, InstanceOf, TypeAdapter, ValidationError

from quoth.api.declaring import Operation
from quoth.api.parameters import LISTS, REQUIRED, SUPPLIED, Parameter
from quoth.ledger import Snapshot
from quoth.model.base import invalid
from quoth.model.correction import Correction
from quoth.model.errors import InvalidInput
from quoth.model.load import Folder
from quoth.model.provenance import Provenance, Receipt, Source
from quoth.model.run import Run
from quoth.model.schema import Schema
from quoth.model.statement import Statement
from quoth.views import Answer, Node, Path, Relationship
from quoth.views.files import SentFile, opened

_MODELS = (Correction, Folder, Receipt, Provenance, Run, Schema, SentFile, Source, Statement)
"""A subclass comes before its base."""

_BUILDERS: dict[str, Any] = {
    **{model.__name__: model.model_validate for model in _MODELS},
    **{kind.__name__: kind.fromisoformat for kind in (date, datetime, time)},
    **{
        kind.__name__: lambda parts, kind=kind: kind(**parts) for kind in (Node, Path, Relationship)
    },
    "dict": dict,
    "float": float,
    "tuple": tuple,
}


def bound(operation: Operation, /, *arguments: Any, **keywords: Any) -> dict[str, Any]:
    """The arguments of a call, after its handle, by name."""
    _, *given = signature(operation).bind(None, *arguments, **keywords).arguments.items()
    return dict(given)


def dump_arguments(operation: Operation, /, *arguments: Any, **keywords: Any) -> dict[str, Any]:
    """The arguments of a call, after its handle. Callbacks stay here, and files are read here."""
    sent = {}
    for name, value in bound(operation, *arguments, **keywords).items():
        if name in operation.parameters and name not in SUPPLIED:
            if isinstance(value, str | PathLike) and _takes_files(operation.parameters[name]):
                source, place = opened(value, None)
                value = SentFile(**dict(source), place=place)
            sent[name] = _dumped(value)
    return sent


def load_arguments(operation: Operation, sent: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments from `dump_arguments`, checked against the operation's types. None names a file."""
    known, loaded = _sent(operation), {}
    needed = {name for name in known if operation.parameters[name].default is REQUIRED}
    if not needed <= sent.keys() <= known.keys():
        raise InvalidInput(f"{operation.name} takes {', '.join(known) or 'no arguments'}.")
    for name, value in sent.items():
        try:
            loaded[name] = known[name].validate_python(_loaded(value))
        except ValidationError as error:
            raise invalid(name, error) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InvalidInput(f"The argument {name} is malformed.") from None
    return loaded


def dump_result(operation: Operation, result: Any) -> Any:
    """What an operation returned or, if it has paging, one item of that."""
    if isinstance(result, Answer):
        result = replace(result, rows=_dumped(result.rows))
    return _result(operation).dump_python(result, mode="json", round_trip=True)


def load_result(operation: Operation, sent: Any) -> Any:
    result = _result(operation).validate_python(sent)
    return replace(result, rows=_loaded(result.rows)) if isinstance(result, Answer) else result


def is_lazy(operation: Operation) -> bool:
    """Whether it gives an iterator, whose items are sent one by one."""
    return get_origin(signature(operation).return_annotation) is Iterator


@cache
def signature(operation: Operation) -> inspect.Signature:
    return inspect.signature(operation.function)


@cache
def _result(operation: Operation) -> TypeAdapter[Any]:
    is_whole_iterator = is_lazy(operation) and not operation.paging
    return TypeAdapter(get_args(operation.result)[0] if is_whole_iterator else operation.result)


@cache
def _sent(operation: Operation) -> dict[str, TypeAdapter[Any]]:
    types = get_type_hints(operation.function, include_extras=True)
    names = (name for name in operation.parameters if name not in SUPPLIED)
    return {name: _checker(Parameter(name, types[name])) for name in names}


def _takes_files(parameter: Parameter) -> bool:
    return any(get_origin(each) is PathLike for each in parameter.members)


def _checker(parameter: Parameter) -> TypeAdapter[Any]:
    kinds = [
        list[parameter.item] if get_origin(each) in LISTS else each  # type: ignore[name-defined]
        for each in parameter.members
        if each is not Snapshot
    ]
    if _takes_files(parameter):
        # Text would be the name of a file on the server.
        kinds = [each for each in kinds if each is not str and get_origin(each) is not PathLike]
    # `_loaded` has built and checked the models already.
    kinds = [InstanceOf[each] if each in _MODELS else each for each in kinds]  # type: ignore[misc, valid-type]
    return TypeAdapter(reduce(or_, kinds))


def _dumped(value: Any) -> Any:
    """Plain JSON, where every object is a value's type and its content."""
    match value:
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | str() | int() | float():
            return value
        case Snapshot():
            return value.commit
        case BaseModel():
            # What was left unset matters: a correction keeps those parts.
            given = value.model_dump(exclude_unset=True)
            given |= {name: part for name, part in value if isinstance(part, Source)}
            model = next((each for each in _MODELS if isinstance(value, each)), None)
            return {model.__name__: _dumped(given)} if model else _dumped(given)
        case date() | time():
            kind = next(each for each in (datetime, date, time) if isinstance(value, each))
            return {kind.__name__: value.isoformat()}
        case Node() | Path() | Relationship():
            return {type(value).__name__: _dumped(vars(value))}
        case Mapping():
            return {"dict": [[key, _dumped(each)] for key, each in value.items()]}
        case tuple():
            return {"tuple": list(map(_dumped, value))}
        case Iterable():
            return list(map(_dumped, value))
    raise InvalidInput(f"A {type(value).__name__} cannot be sent to a server.")


def _loaded(value: Any) -> Any:
    if isinstance(value, dict):
        ((kind, content),) = value.items()
        return _BUILDERS[kind](_loaded(content))
    return list(map(_loaded, value)) if isinstance(value, list) else value
