"""How much a graph holds."""

from collections import Counter

from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.statement import Kind
from quoth.query.origins import system_version


class Totals(Frozen):
    """Counts at one commit. `claims` is the sum of the three statuses, without system claims.

    `kinds` counts the active claims. `entities` counts all that any claim had mentioned.
    """

    graph: str
    commit: int
    claims: int
    active: int
    superseded: int
    retracted: int
    kinds: dict[Kind, int]
    entities: int
    sources: int
    source_versions: int
    runs: int
    schemas: int


@forwarded
def totals(snapshot: Snapshot) -> Totals:
    """Count what the snapshot holds. This reads every claim, so keep the result by commit."""
    reader = reader_of(snapshot)
    ((_, last),) = reader.everything()
    (row,) = reader.rows("query/graph_totals", last=last, system=system_version(snapshot.graph))
    groups = sorted(row.pop("claims"))
    statuses: Counter[str] = Counter()
    for _, status, number in groups:
        statuses[status] += number
    return Totals(
        graph=snapshot.graph,
        commit=snapshot.commit,
        claims=statuses.total(),
        active=statuses["active"],
        superseded=statuses["superseded"],
        retracted=statuses["retracted"],
        kinds={kind: number for kind, status, number in groups if status == "active"},
        schemas=len(snapshot.schemas()),
        **row,
    )
