"""What the walks return: flat graphs, ready for JSON."""

from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.usage import Use


class Node(Frozen):
    """A claim, and the fewest steps that lead to it from the start of the walk."""

    depth: int
    claim: Claim


class Edge(Frozen):
    """`claim` rests on `input`, by `rule`.

    Where `source` is given, `input` is an effect, and `claim` was read from its result.
    """

    claim: str
    input: str
    rule: str | None = None
    source: str | None = None


class CitedSource(Frozen):
    """A version of a source that a claim's receipt names, by `provenance.source_id`.

    It is `evidence` if a claim was read from it, and otherwise the rule set of derived claims.
    `name` is empty once it has been erased.
    """

    id: str
    name: str
    digest: str | None = None
    uri: str | None = None
    produced_by: str | None = None
    evidence: bool


class Hidden(Frozen):
    """How many claims and sources a limit left out, and the shown claims that they lie `behind`."""

    claims: int = 0
    sources: int = 0
    behind: tuple[str, ...] = ()


class Explanation(Frozen):
    """All that the claim `root` rests on, as of `commit`.

    Nodes are breadth-first from the root, with inputs in the order that their rule gave them.
    Edges, sources and runs follow that order, and cover the nodes that are shown.
    """

    graph: str
    commit: int
    root: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    sources: tuple[CitedSource, ...]
    runs: tuple[str, ...]
    hidden: Hidden


class Impact(Frozen):
    """All that rests on a claim, source, run or schema version, as of `commit`.

    Depth 0 holds the claim itself, or those whose receipts name the origin. Nodes are by depth,
    then in the order of writing. `total` and `active` count by kind, hidden claims included.

    `uses` is the work that any of them, or the source itself, informed, with its outcomes. The
    limit cuts it too, and `total_uses` counts it all.
    """

    graph: str
    commit: int
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    total: dict[str, int]
    active: dict[str, int]
    uses: tuple[Use, ...]
    total_uses: int
    hidden: Hidden
