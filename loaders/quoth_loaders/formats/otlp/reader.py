"""Finds the spans in a file."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from pydantic import AliasChoices, Field

from quoth.model.errors import InvalidInput, LimitExceeded
from quoth.model.load import Item, Rejected
from quoth.model.run import Run
from quoth_loaders.files import File
from quoth_loaders.format import Format
from quoth_loaders.formats.foreign import JSON_SUFFIXES, Shape, may_be_json, rejected, shapes
from quoth_loaders.formats.otlp.jaeger import JaegerSpan, Trace
from quoth_loaders.formats.otlp.spans import ResourceSpans, Scope, Span

_OTLP = re.compile(r'[\s\[]*\{\s*("trace"\s*:\s*\{\s*)?"(resourceSpans|resource_spans)"\s*:')
_TEMPO = re.compile(r'[\s\[]*\{\s*"batches"\s*:.*"(scope|instrumentationLibrary)Spans"', re.DOTALL)
_JAEGER = re.compile(r'[\s\[]*\{\s*"data"\s*:')


class Export(Shape):
    resource_spans: tuple[ResourceSpans, ...] | None = Field(
        None, validation_alias=AliasChoices("resourceSpans", "resource_spans", "batches")
    )
    trace: "Export | None" = None
    data: tuple[Trace, ...] | None = None


class Otlp(Format):
    """A run's id is its trace id and span id in hex, joined by a hyphen."""

    suffixes = JSON_SUFFIXES

    @classmethod
    def recognises(cls, file: File) -> bool:
        if not may_be_json(file):
            return False
        head = file.head
        jaeger = _JAEGER.match(head) and '"traceID"' in head and '"operationName"' in head
        return bool(_OTLP.match(head) or _TEMPO.match(head) or jaeger)

    def items(self) -> Iterator[Item]:
        seen: set[str] = set()
        parents: set[str | None] = set()
        for where, export, _ in shapes(self.file, Export):
            for item in [export] if isinstance(export, Rejected) else self._export(export, where):
                if isinstance(item, Run):
                    if item.id in seen:
                        self.remarks["spans repeat an earlier one, and were passed over"] += 1
                        continue
                    seen.add(item.id)
                    parents.add(item.parent)
                yield item
        self.remarks["parent spans are not in this file"] = len(parents - seen - {None})

    def _export(self, export: Export, where: str) -> Iterator[Run | Rejected]:
        export = export.trace or export
        if export.resource_spans is None and export.data is None:
            yield Rejected(where=where, message='This holds no spans: it has no "resourceSpans".')
        places = (f"{where} (span {number})" for number in count(1))
        for group in export.resource_spans or ():
            try:
                resource = group.resource.values() if group.resource else {}
            except (InvalidInput, RecursionError):
                yield Rejected(where=where, message="The attributes of a resource are malformed.")
                resource = {}
            for scoped in group.scope_spans:
                for value in scoped.spans:
                    yield self._run(next(places), value, (resource, scoped.scope))
        for trace in export.data or ():
            for value in trace.spans:
                yield self._run(next(places), value, trace)

    def _run(
        self, where: str, value: Any, around: Trace | tuple[dict[str, Any], Scope | None]
    ) -> Run | Rejected:
        try:
            if isinstance(around, Trace):
                span, resource, scope = JaegerSpan.model_validate(value).otlp(around)
                return span.run(resource, scope, self.options.agent)
            return Span.model_validate(value).run(*around, self.options.agent)
        except RecursionError:
            return rejected(where, LimitExceeded("An attribute is nested too deeply."))
        except InvalidInput as error:
            return rejected(where, error)
