"""Makes a route of an operation: its parameters or body, its role, its pages and its answer."""

import inspect
import json
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, get_origin

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import BaseModel, Field, create_model

from quoth import QuothError
from quoth.api import OPERATIONS, Operation
from quoth.api.paging import Paging
from quoth.api.parameters import REQUIRED, SCOPE, SIGNED, SUPPLIED, Parameter
from quoth.model.limits import RULE_SECONDS
from quoth.previews import Preview, preview
from quoth_server.access import Service
from quoth_server.rest import errors
from quoth_server.rest.context import MAX_LIMIT, Body, Result
from quoth_server.rest.paging import Page, Pager

_Function = Callable[..., Any]

_BOUNDS: dict[str, dict[str, Any]] = {
    **{name: {"ge": 1, "le": MAX_LIMIT} for name in ("limit", "versions", "periods")},
    **{name: {"ge": 0, "le": 10**6} for name in ("depth", "budget")},
    "timeout": {"ge": 0.001, "le": RULE_SECONDS},
    "skip": {"ge": 0, "le": 10**12},
}
_UNLIMITED = 200
"""The default `limit` of a route, where Python has none."""

_PAGE = [
    Parameter("limit", int, 100, "The most items in a page."),
    Parameter("cursor", str | None, None, "The `next` of the page before. It overrides `as_of`."),
]
_PREVIEW = Parameter(
    "preview", bool, False, "Internal, for Studio's forms: write nothing, and give the effects."
)
_PREVIEWED = ("supersede", "retract", "revert", "revert_run", "review", "add_alias", "remove_alias")
_KEY = Annotated[str | None, Header(description="A retry with the same key records nothing twice.")]
_FROM_THE_SERVER = (*SUPPLIED, "service", "pager")


class Routes(APIRouter):
    """Its functions take a snapshot or a repository, as operations do.

    They may also take the `service` and, with paging, the `pager`. A parameter named `body` is the
    whole body of a POST. One that returns a `Result` or a `Page` makes the whole answer itself.
    """

    def read(
        self, path: str, paging: Paging | None = None, *, drafts: bool = False
    ) -> Callable[[_Function], None]:
        """Serve a read that is not in the table."""
        return lambda f: self.serve(
            Operation(f, "read", path, paging, name=f.__name__, drafts=drafts)
        )

    def write(self, path: str, *, drafts: bool = False) -> Callable[[_Function], None]:
        """Serve a write that is not in the table."""
        return lambda f: self.serve(Operation(f, "write", path, name=f.__name__, drafts=drafts))

    def adapt(
        self, without: Collection[str] = (), post: bool = False
    ) -> Callable[[_Function], None]:
        """Serve the table's operation of this function's name through the function.

        If that takes `**given`, it gets the operation's other parameters, `without` those named.
        """

        def serve(function: _Function) -> None:
            declared = OPERATIONS[function.__name__]
            function.__doc__ = function.__doc__ or declared.function.__doc__
            adapted = replace(declared, target=function)
            if "given" in inspect.signature(function).parameters:
                kept = {name: p for name, p in declared.parameters.items() if name not in without}
                adapted.parameters = kept | adapted.parameters
            if adapted.result is Any:
                adapted.result = declared.result
            self.serve(adapted, post)

        return serve

    def serve(self, operation: Operation, post: bool = False) -> None:
        assert operation.route and operation.role
        endpoint = _Endpoint(operation, post or operation.writes)
        roles = {"x-role": operation.role, "x-role-in-draft": operation.role_in_draft}
        is_previewed = operation.name in _PREVIEWED
        self.add_api_route(
            operation.route,
            endpoint,
            methods=["POST" if endpoint.post else "GET"],
            name=operation.name,
            description=(inspect.getdoc(operation.function) or "").split("\n\n")[0],
            response_model=endpoint.answer | Result[Preview] if is_previewed else endpoint.answer,
            openapi_extra=roles if operation.drafts else {"x-role": operation.role},
        )


class _Endpoint:
    def __init__(self, operation: Operation, post: bool) -> None:
        self.post, self._operation = post, operation
        paging, result = operation.paging, operation.result
        self._is_whole = inspect.isclass(result) and issubclass(result, Result | Page)
        envelope: Any = Page if paging else Result
        self.answer: type[BaseModel] = result if self._is_whole else envelope[result]
        paged = (paging.parameter, "limit") if paging else ()
        own = {*_FROM_THE_SERVER, *operation.scope, *paged, "body"}
        self._offered = [each for name, each in operation.parameters.items() if name not in own]
        self.__signature__ = self._signature()

    def _signature(self) -> inspect.Signature:
        operation = self._operation
        in_query = [SCOPE[name] for name in operation.scope] + (_PAGE if operation.paging else [])
        in_query += [_PREVIEW] * (operation.name in _PREVIEWED)
        found: dict[str, tuple[Any, Any]] = {"request": (Request, REQUIRED)}
        if "body" in operation.parameters:
            found["body"] = operation.parameters["body"].type, REQUIRED
        elif self.post:
            fields: dict[str, Any] = {each.name: _declared(each, Field) for each in self._offered}
            fields = {k: kind if d is REQUIRED else (kind, d) for k, (kind, d) in fields.items()}
            name = operation.name.title().replace("_", "") + "Body"
            found["body"] = create_model(name, __base__=Body, **fields), REQUIRED
        else:
            in_query += self._offered
        found |= {each.name: _declared(each, Query) for each in in_query}
        if operation.writes:
            found["idempotency_key"] = _KEY, None
        return inspect.Signature(
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=d, annotation=kind)
                for name, (kind, d) in found.items()
            ]
        )

    def __call__(self, request: Request, idempotency_key: str | None = None, **given: Any) -> Any:
        service: Service = request.state.service
        if idempotency_key is None:
            return _json(200, self._answered(service, request, given))

        def work(service: Service) -> str:
            try:
                return json.dumps([200, self._answered(service, request, given)])
            except QuothError as error:
                # A write of several commits can be refused after its first, so that is kept too.
                if (refusal := errors.refused(request, error)).status_code >= 500:
                    raise
                return json.dumps([refusal.status_code, bytes(refusal.body).decode()])

        parameters = sorted(p for p in request.query_params.multi_items() if p[0] != "graph")
        # A client may encode the same body differently when it sends it again.
        asked = [request.method, request.scope["path"], parameters, request.state.body]
        graph, draft = given["graph"], given.get("draft")
        answer, replayed = service.once(graph, idempotency_key, asked, work, draft)
        status, text = json.loads(answer)
        return _json(status, text, {"Idempotent-Replayed": "true"} if replayed else None)

    def _answered(self, service: Service, request: Request, given: dict[str, Any]) -> str:
        operation, pager = self._operation, None
        scope = {name: given[name] for name in operation.scope}
        if operation.paging:
            pager = Pager.of(request, service, scope, given["limit"], given["cursor"])
        handle: Any = pager.snapshot if pager else service.handle(operation, scope)
        sent = dict(given["body"]) if self.post else given
        arguments = {each.name: each.parse(sent[each.name]) for each in self._offered}
        if operation.writes:
            arguments |= {who: service.agent(arguments[who]) for who in SIGNED if who in arguments}
        known = {"service": service, "pager": pager, "body": given.get("body")}
        known |= {"confined": service.confined, "read_only": service.read_only}
        arguments |= {name: known[name] for name in known if name in operation.parameters}
        call = partial(operation.function, handle, **arguments)

        if given.get("preview"):
            found = preview(handle, partial(operation.function, **arguments))
            answer: BaseModel = Result(graph=handle.graph, commit=handle.now().commit, result=found)
        elif self._is_whole:
            answer = call()
        elif pager and operation.paging:
            answer = self.answer(**pager.page(operation.paging, call, limited=operation.limited))
        else:
            result = call()
            commit = (handle if operation.reads else handle.now()).commit
            answer = self.answer(graph=handle.graph, commit=commit, result=result)
        return answer.model_dump_json()


def _declared(parameter: Parameter, place: Callable[..., Any]) -> tuple[Any, Any]:
    """A parameter's annotation and default, as a `Query` or as a `Field` of a body."""
    if get_origin(parameter.type) is Annotated:
        return parameter.type, parameter.default
    spelled, default = parameter.spelled()
    limits = dict(_BOUNDS.get(parameter.name, {}))
    if parameter.name == "limit":
        spelled, default = int, default or _UNLIMITED
    elif parameter.item and not parameter.choices:
        limits["max_length"] = MAX_LIMIT
    elif parameter.item and place is Field:
        spelled |= Literal[parameter.choices]
    elif float in parameter.members and str not in parameter.members:
        limits["allow_inf_nan"] = False
    return Annotated[spelled, place(description=parameter.meaning or None, **limits)], default


def _json(status: int, text: str, headers: dict[str, str] | None = None) -> Response:
    return Response(text, status, headers, "application/json")
