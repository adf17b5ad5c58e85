"""The invented example behind `quoth demo`: a few services, and one postmortem."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count

from quoth import Claim, Provenance, Repository, Schema, Source, Statement, query
from quoth.graphs import create_graph, drop_graph, list_graphs, open_graph

GRAPH = "demo"
RUN = "quoth-demo"

SERVICE = "checkout-api"
CAUSE = "expired internal CA cert"

_QUOTE = "The root cause was an expired internal CA certificate"
_POSTMORTEM = f"""PM-2117: checkout outage

On 3 March, checkout-api refused every payment for 47 minutes. {_QUOTE}, which broke mutual
TLS with payments-gateway. Service came back once the certificate was renewed.
"""

_CONFIDENCE = {"type": "number", "minimum": 0, "maximum": 1}
_SCHEMAS = [
    {
        "version": "services/1",
        "description": "The service catalogue.",
        "predicates": {"depends-on": {}, "owned-by": {"cardinality": "one"}},
    },
    {"version": "v1", "description": "Causes of incidents.", "predicates": {"caused-by": {}}},
    {
        "version": "v2",
        "follows": "v1",
        "description": "Every cause now needs a confidence.",
        "predicates": {
            "caused-by": {"fields": {"confidence": _CONFIDENCE}, "required": ["confidence"]}
        },
    },
]
_CATALOGUE = [
    ("storefront", "depends-on", SERVICE),
    ("storefront", "depends-on", "search-api"),
    (SERVICE, "depends-on", "payments-gateway"),
    (SERVICE, "owned-by", "payments team"),
    ("search-api", "owned-by", "discovery team"),
]


@contextmanager
def demo_graph(connection: Repository, name: str = GRAPH) -> Iterator[Repository]:
    """An empty graph, with the block recorded as the run that marks it as the demo's.

    An earlier demo's graph is replaced. One that anyone else has made or written to is left
    alone, and the next free name is taken: demo-2, demo-3 and so on.
    """
    taken = {graph.name: graph for graph in list_graphs(connection)}
    for number in count(1):
        free = name if number == 1 else f"{name}-{number}"
        if free not in taken:
            break
        if not taken[free].closed and _untouched(open_graph(connection, free)):
            drop_graph(connection, free)
            break
    repo = create_graph(connection, free)
    with repo.run(RUN, name="quoth demo"):
        yield repo


def _untouched(repo: Repository) -> bool:
    """Whether the demo's run began with the first commit, and ended with the last."""
    now = repo.now()
    if now.commit < 2:
        return False
    notes = {c.predicate: c.commit for c in now.claims(kind="system", subject=RUN, limit=100)}
    (first,) = query.log(now, before=2)
    return first.runs == (RUN,) and notes.get("ended") == now.commit


def fill(repo: Repository) -> Claim:
    """Record the example up to where the story starts. Returns PM-2117's claim under v1."""
    with repo.transaction() as transaction:
        for schema in _SCHEMAS:
            transaction.define(Schema.model_validate(schema))
    catalogue = _by("services.csv", "catalogue-sync-1", "services/1", "catalogue-sync")
    with repo.transaction(catalogue, at=_day(1, 15)) as transaction:
        for triple in _CATALOGUE:
            transaction.record(_say(*triple))
    repo.record(
        _say("search-api", "caused-by", "full index disk"),
        _by("PM-2093", "extraction-011", "v1", "postmortem-reader"),
        at=_day(2, 10),
    )
    repo.record(
        _say("search-api", "owned-by", "platform team"),
        _by("on-call wiki", "wiki-sync-4", "services/1", "wiki-sync"),
        at=_day(2, 20),
    )
    return repo.record(
        _say(SERVICE, "caused-by", CAUSE, _QUOTE),
        _by(Source(name="PM-2117", text=_POSTMORTEM), "extraction-014", "v1", "postmortem-reader"),
        at=_day(3, 5),
    )


def _say(subject: str, predicate: str, object: str, quote: str | None = None) -> Statement:
    return Statement(subject=subject, predicate=predicate, object=object, quote=quote)


def _by(source: str | Source, run: str, schema: str, agent: str) -> Provenance:
    return Provenance(source=source, run=run, schema_version=schema, agent=agent)


def _day(month: int, day: int) -> datetime:
    return datetime(2025, month, day, 9, tzinfo=UTC)
