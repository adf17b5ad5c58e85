"""quoth impact"""

import typer

from quoth_cli.declared import Invocation, command_for
from quoth_cli.derivations import Format, Limit, print_walk


@command_for("impact", arguments={"claim": "ID"})
def command(call: Invocation, limit: Limit = None, format: Format = "tree") -> None:
    """Walk forward from a claim, source, run or schema to all that rests on it.

    Example: `quoth impact --source PM-2117`
    """
    if call.chosen("claim", "source", "run", "schema_version") != 1:
        raise typer.BadParameter("Give exactly one of ID, --source, --run and --schema.")
    print_walk(call, limit, format)
