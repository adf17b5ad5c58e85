"""The formats, by name. Each is imported only when it is needed."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from quoth.model.errors import InvalidInput, MissingExtra
from quoth_loaders.files import File
from quoth_loaders.format import Format

GROUP = "quoth.formats"

BUILT_IN = {
    "claims": "quoth_loaders.formats.claims:Claims",
    "table": "quoth_loaders.formats.table:Table",
    "markdown": "quoth_loaders.formats.markdown:Markdown",
    "graphrag": "quoth_loaders.formats.graphrag:GraphRag",
    "langextract": "quoth_loaders.formats.langextract:LangExtract",
    "graph-document": "quoth_loaders.formats.graph_document:GraphDocument",
    "property-graph": "quoth_loaders.formats.property_graph:PropertyGraph",
    "prov-json": "quoth_loaders.formats.prov_json:ProvJson",
    "otlp": "quoth_loaders.formats.otlp:Otlp",
    "openlineage": "quoth_loaders.formats.openlineage:OpenLineage",
}


@cache
def _entries() -> dict[str, EntryPoint]:
    built_in = {name: EntryPoint(name, target, GROUP) for name, target in BUILT_IN.items()}
    added = {entry.name: entry for entry in entry_points(group=GROUP) if entry.name not in built_in}
    return built_in | added


def names() -> list[str]:
    """The name of every format, built in or added by another package."""
    return list(_entries())


def named(name: str) -> type[Format]:
    """The format of this name."""
    if name not in _entries():
        raise InvalidInput(f'There is no format "{name}". Choose from: {", ".join(names())}.')
    try:
        found: type[Format] = _entries()[name].load()
    except (ImportError, AttributeError) as error:
        raise MissingExtra(f'The format "{name}" cannot be imported: {error}.') from None
    return found


def recognising(file: File) -> list[str]:
    """The names of the formats that are certain of this file or folder."""
    certain = []
    for name in names():
        try:
            candidate = named(name)
        except MissingExtra:
            # One broken package must not stop every other file from loading.
            continue
        if (candidate.folders or not file.is_folder) and candidate.recognises(file):
            certain.append(name)
    return certain
