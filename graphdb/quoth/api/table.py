"""The table of operations. Each line makes a function a method, and says how it is offered.

A method is the function itself, which is imported on first use. Keyword arguments that are text
describe the parameters of those names, for `--help` and for OpenAPI.
"""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from quoth import ledger
from quoth.api.declaring import Later, Operation, local, look, read, write
from quoth.api.paging import BY_ID, BY_OFFSET, BY_SUBJECT, WHOLE, Paging

if TYPE_CHECKING:
    import quoth.audit
    import quoth.beliefs
    import quoth.checks
    import quoth.context
    import quoth.drafts
    import quoth.erase
    import quoth.explain
    import quoth.extract
    import quoth.query
    import quoth.review
    import quoth.search
    import quoth.trace
    import quoth.undo
    import quoth.usage
    import quoth.views
    import quoth_loaders
else:
    quoth, quoth_loaders = Later("quoth"), Later("quoth_loaders")

_ENTITY = "The entity, in any spelling."
_SPELLING = "A spelling that claims use."
_IN_SOURCE = "Only in this source's claims."
_MOMENT = "What holds at this time, or `any` for every period. Default: now, or the time asked for."
_SAME = "Also list where they agree."
_USED: dict[str, Any] = {
    "claims": "Claims, by id, its start, or name.",
    "sources": "Sources, by name or id.",
}
_VIEW = "The view."
_CHECK_TIME = "How many seconds each check may run."
_DRAFT = "The draft."


class Snapshot(ledger.Snapshot):
    """A graph as it stood at one commit. Get one from `Repository.now` or `as_of`.

    It gives the same answers for ever, erasure aside. It holds nothing open, and is safe across
    threads. Long results stream a page at a time. If its graph is dropped, it raises `Conflict`.
    Wherever an id is asked for, a claim's name or the start of its id will do.
    """

    # Questions
    query = read(
        quoth.views.query,
        "/query",
        drafts=True,
        valid_at=_MOMENT,
        why="Give the claims behind each row.",
        since="Give the rows that came and went after this commit number or time.",
        limit="An answer with more rows is an error.",
        timeout="How many seconds the question may run.",
    )
    describe = read(quoth.views.describe, "/query", drafts=True, valid_at=_MOMENT)
    check = read(
        quoth.checks.check,
        "/check",
        drafts=True,
        checks="Checks, written in Cypher. Default: those that are saved.",
        valid_at=_MOMENT,
        timeout=_CHECK_TIME,
    )
    context = read(
        quoth.context.context,
        "/context",
        drafts=True,
        question="A question in plain words.",
        budget="The most tokens of text, counting three bytes as one.",
        mode="Find by words, or by words and meaning.",
        work="The piece of work that this context is for.",
    )
    search = read(
        quoth.search.search,
        "/search",
        text="What to look for.",
        mode="By words; by words and meaning; or that, then reranked.",
        only="Leave out the other.",
        source="Only this source, and its claims.",
        work="The piece of work that this search is for.",
    )

    # Beliefs
    beliefs = read(
        quoth.beliefs.beliefs,
        "/beliefs",
        BY_SUBJECT,
        drafts=True,
        object="Only this object.",
        disputed="Only where no person or preference has decided.",
    )
    incoming = read(
        quoth.beliefs.incoming, "/beliefs/incoming", BY_SUBJECT, drafts=True, name=_ENTITY
    )
    assess = read(quoth.beliefs.assess, "/assessment", drafts=True)
    judged_wrong = read(quoth.beliefs.judged_wrong, "/judged-wrong", BY_ID)
    misfits = read(
        quoth.beliefs.misfits,
        "/misfits",
        Paging(lambda misfit: misfit.belief.subject),
        untyped="Also entities that have no type.",
    )
    conflicts = read(
        quoth.query.conflicts,
        "/conflicts",
        BY_SUBJECT,
        drafts=True,
        open="Leave out those that are settled.",
    )
    aliases = read(quoth.beliefs.aliases, "/aliases", BY_ID, name="Only this entity's aliases.")
    suggest_aliases = read(
        quoth.beliefs.suggest_aliases,
        "/alias/suggest",
        min_score="Leave out pairs that score less.",
    )
    canonical = read(quoth.beliefs.canonical)
    spellings = read(quoth.beliefs.spellings)
    distinctions = read(quoth.beliefs.distinctions)
    preferences = read(quoth.beliefs.preferences, "/preferences")

    # Claims, entities and sources
    get = read(ledger.Snapshot.get, "/show", drafts=True)
    claims = read(
        ledger.Snapshot.claims,
        "/claims",
        BY_ID,
        object="Only this object.",
        source="Only from this source.",
        run="Only from this run.",
        agent="Only by this agent.",
        extractor="Only from this extractor.",
        schema_version="Only under this schema.",
        status="Such as `superseded`, `retracted` or `all`. It repeats.",
        min_confidence="Only at least this confident.",
        after="Go on after this claim.",
    )
    history = read(ledger.Snapshot.history, "/history", BY_ID)
    diff = read(
        ledger.Snapshot.diff,
        "/diff",
        Paging(lambda change: (change.after or change.before).id),
        since="The earlier commit number or time.",
    )
    schemas = read(ledger.Snapshot.schemas, "/schema", WHOLE, drafts=True)
    entity = read(quoth.query.entity, "/entity", drafts=True, name=_ENTITY)
    entity_claims = read(
        quoth.query.entity_claims, "/entity/claims", BY_OFFSET, drafts=True, name=_ENTITY
    )
    entity_history = read(
        quoth.query.entity_history,
        "/entity/history",
        Paging(lambda timeline: timeline.predicate, own_limit=True),
        name=_ENTITY,
    )
    paths = read(
        quoth.query.paths,
        "/paths",
        start="An entity, in any spelling.",
        end="Another entity.",
        max_hops="The longest path.",
        directed="Go only from subject to object.",
        predicate="Follow only this. It repeats.",
        limit="The most paths to find.",
        budget="The most claims to read.",
    )
    sources = read(quoth.query.sources, "/sources", Paging(lambda source: source.name))
    source = read(quoth.query.source, "/source", id="A receipt's `source_id`.")
    log = read(
        quoth.query.log,
        "/log",
        Paging(lambda commit: commit.commit, "before"),
        before="Only commits before this one.",
    )
    totals = read(quoth.query.totals, "/totals")

    # Reviews and audits
    reviews = read(quoth.review.reviews, "/review", WHOLE)
    last_confirmed = read(quoth.review.last_confirmed, "/confirmation")
    stale = read(
        quoth.review.stale,
        "/stale",
        Paging(lambda stale: stale.claim.id),
        unchecked_since="Also what was not recorded, reviewed or found unchanged since then.",
        changed="Count a newer schema only if it changed the claim's predicate.",
        newer_source="Also claims whose source has a newer version.",
        after="Go on after this claim.",
    )
    audit = read(
        quoth.audit.audit,
        "/audit",
        run="Only what this run and its children wrote.",
        source="Only what came from this source.",
        expect="A head token that you saved earlier.",
    )
    head_token = read(quoth.audit.head_token)

    # Explanations and runs
    why = read(quoth.explain.why, "/why", depth="Show this many steps, and count what lies beyond.")
    impact = read(
        quoth.explain.impact,
        "/impact",
        claim="Start from a claim.",
        source="Start from every version of a source.",
        run="Start from a run, and the runs under it.",
        schema_version="Start from a schema version.",
        depth="Show this many steps, and count what lies beyond.",
    )
    blame = read(quoth.explain.blame, "/blame", id="The claim that is wrong.")
    attempts = read(quoth.explain.attempts)
    list_runs = read(
        quoth.trace.list_runs,
        "/runs",
        BY_ID,
        roots="Only runs that have no parent.",
        agent="Only this agent's runs.",
        bookkeeping="Also runs that are only the id on a verdict or the like.",
    )
    get_run = read(quoth.trace.get_run, "/run")
    run_tree = read(quoth.trace.tree, "/trace", WHOLE)
    run_changes = read(quoth.trace.changes, "/diff/run", Paging(lambda change: change.receipt.id))
    climb = read(quoth.trace.climb, "/trace/claim")
    attribution = read(quoth.trace.attribution, "/trace/agents", WHOLE)
    compare_runs = read(quoth.trace.compare_runs, "/diff/compare", WHOLE, same=_SAME)
    compare_sources = read(quoth.trace.compare_sources, None, WHOLE, same=_SAME)

    # Usage
    usage_summary = read(quoth.usage.summary, "/usage")
    lineage = read(
        quoth.usage.lineage,
        "/usage/lineage",
        claim="What did this claim inform?",
        source="What did this source inform?",
        work="What informed this work?",
    )
    standings = read(quoth.usage.standings)
    never_consulted = read(quoth.usage.never_consulted, "/usage/never-consulted", BY_ID)


class Repository(ledger.Repository):
    """Writes to one graph, and gives out snapshots of it. Get one from `quoth.connect`.

    It is safe across threads, and a forked process reconnects. Each write is one commit, unless it
    changes nothing. `at` dates it in the past, to import history. Wherever an id is asked for, a
    claim's name or the start of its id will do.
    """

    def now(self, *, or_later: bool = False) -> Snapshot:
        return Snapshot(ledger.reader_of(super().now(or_later=or_later)))

    def as_of(self, when: int | datetime) -> Snapshot:
        return Snapshot(ledger.reader_of(super().as_of(when)))

    # Files and documents
    load = local(
        quoth_loaders.load,
        drafts=True,
        at="Record the load as of a past time.",
        git="Load every committed version, with its date.",
        start_at="Leave out the versions before this commit.",
        skip_commits="Leave out this commit's version. It repeats.",
        separate="Each table is a source of its own.",
        max_retract="How many claims it may retract: a number, or a share such as `10%`.",
        skip_bad="Load the good rows, and list the bad.",
        format="The format, where quoth cannot tell.",
        source="The source. Default: the file's name.",
        run="The run. Default: this load.",
        schema_version="The schema version. One not yet defined is inferred.",
        extractor="What made the claims. It ends only its own.",
        encoding="Such as cp1252 or utf-16.",
        key="A table's key column, or a graph's `Label.property`. It repeats.",
        type="What a table's rows are, such as Customer.",
        join="Rows are the same things as other tables' with their keys.",
        entities="A table's column that names entities.",
        text="Keep a column as text, whatever it holds.",
        ignore="Leave a column out.",
        records="The JSON list or object that holds the records.",
        flatten="Make a column of each value in a nested object.",
        sheet="The sheet of a workbook.",
        header="The header's line, or 0 to number the columns.",
        delimiter="What separates cells, or `tab`.",
        unwrap="Keep only the group, in cells that match.",
        decimal="The decimal mark.",
        date_format="How dates are written, such as `%d/%m/%Y`.",
    )
    extract = local(
        quoth.extract.extract,
        drafts=True,
        schema_version="What to look for.",
        extractor="A name for this reader. It ends only its own claims.",
        source="The name of the one file or folder to read.",
        at="Record it for a past date, to extract history.",
        max_retract="How many claims a reading or folder may lose, or N%.",
        again="Also read what is up to date.",
        dry_run="Say what would be read, and why. Call nothing.",
        chunk_size="Characters in a call. Default: 8,000 for a model.",
        parallel="Calls at once.",
        timeout="How many seconds to wait for a model.",
        retries="Further tries of a failed call to a model.",
    )
    derive = write(
        quoth.views.derive,
        "/derive",
        drafts=True,
        rules="Rules, written in Cypher.",
        source="The source. Default: the file's name.",
        schema_version="The schema version. Default: one is inferred.",
        timeout="How many seconds each rule's question may run.",
    )

    # Claims
    define = write(ledger.Repository.define, "/schema")
    record = write(ledger.Repository.record, "/record", drafts=True)
    supersede = write(ledger.Repository.supersede, "/supersede", drafts=True)
    retract = write(ledger.Repository.retract, "/retract", drafts=True)
    revert = write(ledger.Repository.revert, "/revert")
    revert_run = write(
        quoth.undo.revert_run,
        "/revert/run",
        run="The run to undo.",
        source="Only this source's claims.",
    )
    interrupt = write(quoth.trace.interrupt)
    erase = local(
        quoth.erase.erase,
        claim="The claim to erase.",
        source="Erase a source's versions and claims.",
        entity="Erase every claim about an entity.",
        reason="Why. Kept for good: name nobody in it.",
        all_versions="With a claim: its whole history too.",
        block="Refuse it in later writes.",
    )

    # Drafts
    list_drafts = look(
        quoth.drafts.list_drafts, "/drafts", closed="Also those that were approved or rejected."
    )
    get_draft = look(quoth.drafts.get_draft, "/draft", name=_DRAFT)
    show_draft = look(
        quoth.drafts.show_draft,
        "/draft/show",
        name=_DRAFT,
        offset="Pass over this many of its changes.",
        limit="List this many of its changes.",
        timeout=_CHECK_TIME,
    )
    draft_changes = look(quoth.drafts.draft_changes, "/draft/changes", name=_DRAFT)
    approve_draft = write(
        quoth.drafts.approve_draft,
        "/draft/approve",
        "review",
        name=_DRAFT,
        reason="Why. A draft that fails a check needs one.",
        timeout=_CHECK_TIME,
    )
    reject_draft = write(quoth.drafts.reject_draft, "/draft/reject", "review", name=_DRAFT)
    leave_out = write(
        quoth.drafts.leave_out,
        "/draft/leave-out",
        "review",
        name=_DRAFT,
        ids="The new claims to leave out, or the claims not to retract.",
    )

    # Decisions
    review = write(
        quoth.review.review,
        "/review",
        "review",
        claim="The claim that was checked.",
        source="Review a source instead.",
        digest="The source's version. Default: the newest.",
        verdict="The finding.",
        reviewer="Who checked it.",
        note="Why.",
        any_source="Cover the same saying from every source.",
    )
    add_alias = write(
        quoth.beliefs.add_alias,
        "/alias/add",
        "review",
        name=_SPELLING,
        canonical="The name that it means.",
        replace="If false, refuse a name that has been given another meaning.",
        source=_IN_SOURCE,
    )
    add_aliases = write(quoth.beliefs.add_aliases, None, "review", source=_IN_SOURCE)
    remove_alias = write(
        quoth.beliefs.remove_alias, "/alias/remove", "review", name=_SPELLING, source=_IN_SOURCE
    )
    apply_suggestions = write(quoth.beliefs.apply_suggestions, "/alias/apply", "review")
    distinguish = write(
        quoth.beliefs.distinguish,
        "/alias/distinguish",
        "review",
        name=_SPELLING,
        other="A name for something else.",
    )
    prefer = write(
        quoth.beliefs.prefer,
        "/prefer",
        "review",
        sources="Sources, the most trusted first.",
        extractors="Extractors, the most trusted first.",
        predicate="Only for this predicate. Default: for all.",
    )
    withdraw_preference = write(quoth.beliefs.withdraw_preference, "/prefer/withdraw", "review")
    save_checks = write(
        quoth.checks.save_checks,
        "/check/save",
        "review",
        timeout=_CHECK_TIME,
    )

    # Usage
    record_retrieval = write(
        quoth.usage.record_retrieval,
        "/usage/retrieved",
        "write",
        query="What was searched for.",
        engine="What searched.",
        **_USED,
    )
    record_use = write(
        quoth.usage.record_use,
        "/usage/used",
        "write",
        document="Which document of the work they informed.",
        **_USED,
    )
    withdraw_use = write(quoth.usage.withdraw_use, "/usage/withdraw", "write", **_USED)
    record_outcome = write(
        quoth.usage.record_outcome,
        "/usage/outcome",
        "write",
        outcome="How it turned out.",
        note="What happened.",
        **_USED,
    )

    # Named views
    create_view = local(
        quoth.views.create_view,
        name=_VIEW,
        valid_at=_MOMENT,
        as_of="Pin it to this commit number or time.",
        uri="Another Neo4j, which must be empty. Log in with QUOTH_VIEW_PASSWORD.",
        database="Another database, which must be empty.",
    )
    sync_view = local(quoth.views.sync_view, name=_VIEW)
    list_views = local(quoth.views.list_views)
    drop_view = local(
        quoth.views.drop_view,
        name=_VIEW,
        forget="If its database is gone: only take it off the list.",
    )


OPERATIONS = {
    name: operation
    for handle in (Snapshot, Repository)
    for name, operation in vars(handle).items()
    if isinstance(operation, Operation)
}
