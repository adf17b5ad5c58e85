"""quoth impact"""

from typing import Annotated

import typer

from quoth_cli.derivations import Depth, Format, Limit, View, limit_for, print_result
from quoth_cli.options import AsOf, Graph, Json, snapshot


def command(
    id: Annotated[
        str | None, typer.Argument(metavar="ID", help="A claim's id, its start, or its name.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from every version of a source.")
    ] = None,
    digest: Annotated[str | None, typer.Option(help="Only this version of the source.")] = None,
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="Start from a run, and the runs under it.")
    ] = None,
    schema: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Start from a schema version.")
    ] = None,
    depth: Depth = None,
    limit: Limit = None,
    format: Format = View.tree,
    as_of: AsOf = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Walk forward from a claim, source, run or schema to all that rests on it.

    Example: `quoth impact --source PM-2117`
    """
    from quoth.explain import impact

    if sum(origin is not None for origin in (id, source, run, schema)) != 1:
        raise typer.BadParameter("Give exactly one of ID, --source, --run and --schema.")
    view = View.json if json else format
    with snapshot(graph, as_of, id) as then:
        result = impact(
            then,
            claim=id,
            source=source,
            digest=digest,
            run=run,
            schema_version=schema,
            depth=depth,
            limit=limit_for(view, limit),
        )
        print_result(result, view)
