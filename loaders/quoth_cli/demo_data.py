"""The invented example behind `quoth demo`: a few services, and their postmortems."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

from quoth import Claim, Provenance, Repository, Schema, Source, Statement, query
from quoth.beliefs import add_alias
from quoth.drafts import list_drafts
from quoth.graphs import create_graph, drop_graph, list_graphs, open_graph
from quoth.review import review
from quoth_cli import demo_renewal, demo_texts
from quoth_cli.demo_usage import put_to_use

GRAPH = "demo"
RUN = "quoth-demo"
DRAFT = "gift-cards"

SERVICE = "checkout-api"

_CAUSE = "expired internal CA cert"
_QUOTE = "The root cause was an expired internal CA certificate"

_CONFIDENCE = {"type": "number", "minimum": 0, "maximum": 1}
_SCHEMAS = [
    {
        "version": "services/1",
        "description": "The service catalogue.",
        "predicates": {
            "depends-on": {},
            "is-a": {"object": {"type": "string"}},
            "mitigated-by": {},
            "owned-by": {"cardinality": "one"},
            "replicas": {"cardinality": "one", "object": {"type": "integer"}},
        },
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
_Triple = tuple[str, str, str | int]
_CATALOGUE: list[_Triple] = [
    ("storefront", "depends-on", SERVICE),
    ("storefront", "depends-on", "search-api"),
    (SERVICE, "depends-on", "payments-gateway"),
    (SERVICE, "owned-by", "payments team"),
    (SERVICE, "replicas", 3),
    ("search-api", "owned-by", "discovery team"),
]
_KINDS = {
    "Service": ("storefront", SERVICE, "search-api", "payments-gateway"),
    "Team": ("payments team", "discovery team", "platform team", "checkout team"),
}
_QUEUE = (SERVICE, "depends-on", "order-queue")
# Later changes to the catalogue, each at a share of the time from the postmortem until today.
_SYNCS: list[tuple[float, _Triple]] = [
    (0.08, (SERVICE, "replicas", 6)),
    (0.16, _QUEUE),
    (0.17, ("order-queue", "owned-by", "platform team")),
    (0.31, ("payments-gateway", "owned-by", "payments team")),
    (0.42, (SERVICE, "replicas", 12)),
    (0.43, ("storefront", "replicas", 20)),
    (0.55, (SERVICE, "owned-by", "checkout team")),
    (0.64, (SERVICE, "replicas", 6)),
    (0.65, ("storefront", "replicas", 8)),
    (0.74, (SERVICE, "depends-on", "fraud-check")),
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
    """Whether the demo's run began with the first commit, and nothing was written after it."""
    now = repo.now()
    if now.commit < 2:
        return False
    notes = {c.predicate: c.commit for c in now.claims(kind="system", subject=RUN, limit=100)}
    (first,) = query.log(now, before=2)
    if first.runs != (RUN,) or notes.get("ended") != now.commit:
        return False
    (last,) = query.log(now, limit=1)
    return all(draft.written_at <= last.recorded_at for draft in list_drafts(repo))


def fill(repo: Repository, when_askable: Callable[[], None] = lambda: None) -> Claim:
    """Record all but `read_again` and `leave_a_draft`. Returns PM-2117's claim under v1.

    `when_askable` is called once the postmortem and the catalogue's changes are in.
    """
    with repo.transaction(at=_day(1, 15)) as transaction:
        for schema in (*map(Schema.model_validate, _SCHEMAS), demo_renewal.SCHEMA):
            transaction.define(schema)
    with repo.transaction(_sync(1), at=_day(1, 15)) as transaction:
        for triple in _CATALOGUE:
            transaction.record(_say(*triple))
        for kind, names in _KINDS.items():
            for name in names:
                transaction.record(_say(name, "is-a", kind))
    advice = repo.record(
        _say("payments-gateway", "mitigated-by", "restarting the pods", "Restart the pods"),
        _by(demo_texts.RUNBOOK, "wiki-sync-3", "services/1", "wiki-sync"),
        at=_day(1, 28),
    )
    repo.record(
        _say("search-api", "caused-by", "full index disk", "The disk that holds the index"),
        _by(demo_texts.DISK_POSTMORTEM, "extraction-011", "v1", "postmortem-reader"),
        at=_day(2, 10),
    )
    owner = repo.record(
        _say("search-api", "owned-by", "platform team"),
        _by("on-call wiki", "wiki-sync-4", "services/1", "wiki-sync"),
        at=_day(2, 20),
    )
    cause = repo.record(
        _say(SERVICE, "caused-by", _CAUSE, _QUOTE),
        _by(demo_texts.POSTMORTEM, "extraction-014", "v1", "postmortem-reader"),
        at=_day(3, 5),
    )
    synced = {
        triple: repo.record(_say(*triple), _sync(number), at=_later(share))
        for number, (share, triple) in enumerate(_SYNCS, start=2)
    }
    when_askable()
    repo.retract(synced[_QUEUE].id, _sync(len(_SYNCS) + 2), at=_later(0.83))
    _read_the_notes(repo, _later(0.88))
    demo_renewal.renew(repo, _later(0.92))
    put_to_use(repo, cause=cause, advice=advice, owner=owner)
    _curate(repo)
    return cause


def read_again(repo: Repository, cause: Claim) -> None:
    """A later run reads PM-2117 under v2. The guide in Neo4j Browser follows these two versions."""
    by = _by(demo_texts.POSTMORTEM, "extraction-029", "v2", "postmortem-reader")
    repo.supersede(cause.id, cause.with_fields(confidence=0.9), by)


def leave_a_draft(repo: Repository) -> None:
    """A model reads a plan into a draft. It adds a service with no owner, which fails a check."""
    repo.save_checks(demo_texts.CHECKS, agent="catalogue audit")
    by = _by(demo_texts.PLAN, "extraction-034", "services/1", "wiki-reader")
    with repo.draft(DRAFT).transaction(by) as transaction:
        for said in (
            ("gift-cards", "is-a", "Service", "gift-cards is a new service"),
            (SERVICE, "depends-on", "gift-cards", "checkout-api will ask gift-cards for a balance"),
            ("storefront", "owned-by", "web team", "The web team has taken on the storefront"),
        ):
            transaction.record(_say(*said))
        transaction.record(_say(SERVICE, "replicas", 10), _sync(len(_SYNCS) + 3))


def _read_the_notes(repo: Repository, at: datetime) -> None:
    """A model reads a wiki page. It spells names its own way, and gets one thing wrong."""
    by = _by(demo_texts.ARCHITECTURE, "extraction-021", "services/1", "wiki-reader")
    with repo.transaction(by, at=at) as transaction:
        for said in (
            (
                "Checkout API",
                "depends-on",
                "Payments Gateway",
                "each card to Payments Gateway",
            ),
            ("Checkout API", "depends-on", "basket-store", "keeps baskets in **basket-store**"),
            ("Payments Gateway", "depends-on", "billing-db", "writes every charge to billing-db"),
            ("billing-db", "owned-by", "Platform Team", "which the Platform Team looks after"),
            ("storefront", "depends-on", "billing-db", "The storefront used to read billing-db"),
        ):
            transaction.record(_say(*said))


def _curate(repo: Repository) -> None:
    """Deal with some of the model's slips. The rest wait in Studio's inbox."""
    add_alias(repo, "Checkout API", SERVICE, agent="catalogue audit")
    (misread,) = repo.now().claims(subject="storefront", object="billing-db")
    note = "The page says that this ended"
    review(repo, misread.id, verdict="wrong", reviewer="catalogue audit", note=note)


def _say(subject: str, predicate: str, object: str | int, quote: str | None = None) -> Statement:
    return Statement(subject=subject, predicate=predicate, object=object, quote=quote)


def _by(source: str | Source, run: str, schema: str, agent: str) -> Provenance:
    return Provenance(source=source, run=run, schema_version=schema, agent=agent)


def _sync(number: int) -> Provenance:
    return _by("services.csv", f"catalogue-sync-{number}", "services/1", "catalogue-sync")


def _day(month: int, day: int) -> datetime:
    return datetime(2025, month, day, 9, tzinfo=UTC)


def _later(share: float) -> datetime:
    start = _day(4, 1)
    return start + timedelta(days=int((datetime.now(UTC) - start).days * share))
