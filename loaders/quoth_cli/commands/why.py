"""quoth why"""

from quoth_cli.declared import Invocation, command_for
from quoth_cli.derivations import Format, Limit, print_walk


@command_for("why")
def command(call: Invocation, limit: Limit = None, format: Format = "tree") -> None:
    """Walk back from a claim, through rules and inputs, to its sources.

    From an effect's result, the walk goes on to the effect and its intent.

    Example: `quoth why 3f9a1c --format dot | dot -Tsvg > why.svg`
    """
    print_walk(call, limit, format)
