"""Saves a file of checks and watches in the graph, as the next version of a source."""

from os import PathLike

from quoth.beliefs.deciding import receipt
from quoth.checks.files import SAVED, SCHEMA, no_checks, read_checks, saved_files
from quoth.checks.running import Runner
from quoth.forwarding import forwarded
from quoth.ledger import Note, Repository, not_draftable, reader_of, system_receipt, writer_of
from quoth.model import limits
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.places import take_place
from quoth.query import sources
from quoth.views.files import opened
from quoth.views.moving import Progress


class SavedChecks(Frozen):
    """The names of what a `source` holds from `commit` on, and of what it held only before."""

    source: str
    commit: int
    checks: list[str]
    watches: list[str]
    removed: list[str]


@forwarded
def save_checks(
    repo: Repository,
    checks: str | PathLike[str] | Source,
    *,
    source: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
    timeout: float = limits.RULE_SECONDS,
    confined: bool = False,
    progress: Progress | None = None,
) -> SavedChecks:
    """Save the checks and watches in a file, or in a source's text, for every draft to be held to.

    They replace those of the same source, which is the file's name or `source`. Each is run first,
    and nothing is saved if one has a mistake. A check that has rows is no mistake.
    """
    if writer_of(repo).holder:
        raise not_draftable()
    given, place = opened(checks, source)
    sections, now = read_checks(given), repo.now()
    earlier = saved_files(now).get(given.name)
    if not sections and not earlier:
        raise no_checks(given)
    if not earlier and any(sources(now, name=given.name)):
        raise InvalidInput(
            f"The graph has a source {given.name} that is no file of checks. "
            "Give these another name with --source."
        )
    by = receipt(repo, "check", agent, reason)
    version = Source(name=given.name, digest=given.digest, uri=given.uri)
    note = Note(
        system_receipt(SCHEMA, by.run, by.agent, reason),
        given.name,
        SAVED,
        fields={"text": given.text},
        sources=[version],
    )
    news = take_place(reader_of(now), version, place, named=source is not None)
    runner = Runner(None, timeout, confined, progress)
    for section in sections:
        if isinstance(error := runner.run(now, section), InvalidInput):
            error.args = (
                f"{given.name}, {section.kind} {section.name}: {error}\nNothing was saved.",
            )
            raise error
    id, *_ = writer_of(repo).write([note, *(at.note(by.run) for at in news)]).results
    before = read_checks(Source(name=given.name, text=earlier.fields["text"])) if earlier else []
    names = {section.name for section in sections}
    return SavedChecks(
        source=given.name,
        commit=repo.now().get(id).commit,
        checks=[each.name for each in sections if each.kind == "check"],
        watches=[each.name for each in sections if each.kind == "watch"],
        removed=[each.name for each in before if each.name not in names],
    )
