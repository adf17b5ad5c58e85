"""Records the three signals. Each call is one commit, or none if it says nothing new."""

from collections.abc import Sequence

from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Repository, writer_of
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.provenance import Source
from quoth.usage import entries, notes, signals
from quoth.usage.notes import Topic
from quoth.usage.values import Outcome, Retrieval, Use


@forwarded
def record_retrieval(
    repo: Repository,
    query: str,
    *,
    claims: Sequence[str] = (),
    sources: Sequence[str | Source] = (),
    engine: str = "external",
    work: str | None = None,
    run: str | None = None,
    agent: str | None = None,
) -> Retrieval:
    """Report a search made by another engine, with what it returned, best first.

    Every call is an event of its own. `quoth.search.search` records its own searches.
    """
    writer, by = writer_of(repo), notes.receipt(repo.graph, run, agent)
    topics = [Topic.of(entry) for entry in entries.resolve(writer.now(), claims, sources)]
    written = writer.write([notes.retrieved(by, query, topics, engine, work)])
    assert written.record is not None
    return Retrieval(
        id=written.results[0],
        query=query,
        engine=engine,
        work=work,
        returned=tuple(topic.id for topic in topics),
        recorded_at=written.record.recorded_at,
        run=by.run,
        agent=by.agent,
    )


@forwarded
def record_use(
    repo: Repository,
    work: str,
    *,
    claims: Sequence[str] = (),
    sources: Sequence[str | Source] = (),
    document: str | None = None,
    run: str | None = None,
    agent: str | None = None,
) -> list[Use]:
    """Record that these claims and sources informed a piece of work, such as "org/repo#14".

    A source is given by id, by name (its newest version) or as a `Source` with a digest. Recording
    a use again makes no duplicate, but adds its `document` if that is new.
    """
    if not claims and not sources:
        raise InvalidInput("A use needs at least one claim or source.")
    writer, by = writer_of(repo), notes.receipt(repo.graph, run, agent)
    topics = [Topic.of(entry) for entry in entries.resolve(writer.now(), claims, sources)]
    writer.write([signal for topic in topics for signal in notes.used(by, work, topic, document)])
    return _uses(writer.now(), work, topics)


@forwarded
def record_outcome(
    repo: Repository,
    work: str,
    outcome: Outcome,
    *,
    note: str | None = None,
    claims: Sequence[str] = (),
    sources: Sequence[str | Source] = (),
    run: str | None = None,
    agent: str | None = None,
) -> list[Use]:
    """Record how a piece of work turned out, for all that it has used or for the entries given.

    A use has one outcome: a later one corrects it. An entry may be given by any of its versions.
    Raises `NotFound` if the work has no such use.
    """
    notes.Usage(work=work)
    notes.check_outcome(outcome, note)
    writer, by = writer_of(repo), notes.receipt(repo.graph, run, agent)
    reader = writer.now()
    used = [use.entry for use in signals.read(reader, work=work)]
    if not used:
        raise _unused(work, "anything")
    if claims or sources:
        used = _among(reader, work, used, claims, sources)
    topics = [Topic.of(entry) for entry in entries.describe(reader, used).values()]
    writer.write([notes.turned_out(by, work, topic, outcome, note) for topic in topics])
    return _uses(writer.now(), work, topics)


@forwarded
def withdraw_use(
    repo: Repository,
    work: str,
    *,
    claims: Sequence[str] = (),
    sources: Sequence[str | Source] = (),
    run: str | None = None,
    agent: str | None = None,
) -> list[Use]:
    """Take back the work's uses of these entries, with their outcomes. Returns them as they were.

    They then count for nothing, but earlier moments still show them. An entry may be given by any
    of its versions. Raises `NotFound` if the work has no such use.
    """
    if not claims and not sources:
        raise InvalidInput("Name the claims or sources whose use is to be withdrawn.")
    notes.Usage(work=work)
    writer, by = writer_of(repo), notes.receipt(repo.graph, run, agent)
    reader = writer.now()
    used = {use.entry: use for use in signals.read(reader, work=work)}
    chosen = dict.fromkeys(_among(reader, work, list(used), claims, sources))
    uses = signals.described(reader, [used[id] for id in chosen])
    writer.write([notes.withdrawn(by, work, Topic.of(use.entry), use.documents) for use in uses])
    return uses


def _among(
    reader: Reader,
    work: str,
    used: list[str],
    claims: Sequence[str],
    sources: Sequence[str | Source],
) -> list[str]:
    """For each claim or source: its id if the work used it, else those of its used versions."""
    given = entries.resolve(reader, claims, sources)
    versions, known = entries.versions(reader, (entry.id for entry in given)), set(used)
    chosen = []
    for entry in given:
        meant = [entry.id] if entry.id in known else [v for v in versions[entry.id] if v in known]
        if not meant:
            raise _unused(work, f"{entry.type} {entry.id}")
        chosen += meant
    return chosen


def _unused(work: str, what: str) -> NotFound:
    return NotFound(
        f"There is no record that {shown(work)} used {what}. Check its name, or record the use "
        "first, with `quoth usage used`."
    )


def _uses(reader: Reader, work: str, topics: Sequence[Topic]) -> list[Use]:
    found = {use.entry: use for use in signals.read(reader, work=work)}
    return signals.described(reader, [found[topic.id] for topic in topics if topic.id in found])
