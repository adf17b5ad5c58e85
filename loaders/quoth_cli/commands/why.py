"""quoth why"""

from quoth_cli.derivations import Depth, Format, Limit, View, limit_for, print_result
from quoth_cli.options import AsOf, Graph, Id, Json, snapshot


def command(
    id: Id,
    depth: Depth = None,
    limit: Limit = None,
    format: Format = View.tree,
    as_of: AsOf = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Walk back from a claim, through rules and inputs, to its sources.

    From an effect's result, the walk goes on to the effect and its intent.

    Example: `quoth why 3f9a1c --format dot | dot -Tsvg > why.svg`
    """
    from quoth.explain import why

    view = View.json if json else format
    with snapshot(graph, as_of, id) as then:
        print_result(why(then, id, depth=depth, limit=limit_for(view, limit)), view)
