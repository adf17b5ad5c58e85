"""Preferences: which sources or extractors to trust first where claims disagree."""

from collections.abc import Sequence

from quoth.beliefs.deciding import Withdraw, attribution, checked, decisions, receipt
from quoth.beliefs.records import PREFER
from quoth.beliefs.values import PreferBy, Preference
from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import Attribution, Note, Repository, Snapshot, reader_of, writer_of
from quoth.model import limits
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.schema import ANY
from quoth.places import stored_name

MAX_PREFERRED = 1_000


@forwarded
def prefer(
    repo: Repository,
    *,
    sources: str | Sequence[str] = (),
    extractors: str | Sequence[str] = (),
    predicate: str | None = None,
    agent: str | None = None,
    reason: str | None = None,
) -> Preference:
    """Trust these sources, or these extractors, in this order, and before any that is not named.

    It is for one `predicate` or for all, and replaces the order that was given for the same.
    """
    if bool(sources) == bool(extractors):
        raise InvalidInput("Give an order of sources or an order of extractors, but not both.")
    by: PreferBy = "source" if sources else "extractor"
    given = sources or extractors
    order = [given] if isinstance(given, str) else list(given)
    limits.check("A preference", len(order), MAX_PREFERRED, "names")
    for index, name in enumerate(order):
        if checked(name, f"The {by}'s name") in order[:index]:
            raise InvalidInput(f"The {by} {shown(name)} is named twice.")
    if sources:
        reader = reader_of(repo.now())
        order = list(dict.fromkeys(stored_name(reader, name) for name in order))
    note = _note(receipt(repo, "prefer", agent, reason), by, predicate, order)
    (id,) = writer_of(repo).write([note]).results
    return _preference(repo.now().get(id))


@forwarded
def withdraw_preference(
    repo: Repository,
    by: PreferBy,
    predicate: str | None = None,
    *,
    agent: str | None = None,
    reason: str | None = None,
) -> Preference:
    """Withdraw the order of sources or of extractors, for a predicate or for all, and return it."""
    if by not in PREFER:
        raise InvalidInput(f'A preference is by "source" or by "extractor", not by {shown(by)}.')
    note = _note(receipt(repo, "prefer", agent, reason), by, predicate, None)
    (id,) = writer_of(repo).write([Withdraw(note)]).results
    if id is None:
        what = "all predicates" if predicate is None else shown(predicate)
        raise NotFound(
            f"Graph {repo.graph} has no order of {by}s for {what}. "
            "`quoth prefer` lists the preferences."
        )
    return _preference(repo.now().get(id))


@forwarded
def preferences(snapshot: Snapshot) -> list[Preference]:
    """The preferences that stand, in the order in which they apply."""
    found = [_preference(claim) for name in PREFER.values() for claim in decisions(snapshot, name)]
    return sorted(found, key=lambda each: (each.predicate is None, each.predicate or ""))


def _note(
    receipt: Attribution, by: PreferBy, predicate: str | None, order: list[str] | None
) -> Note:
    subject = ANY if predicate is None else checked(predicate, "The predicate")
    return Note(receipt, subject, PREFER[by], order)


def _preference(claim: Claim) -> Preference:
    return Preference(
        **attribution(claim),
        by="source" if claim.predicate == PREFER["source"] else "extractor",
        order=claim.object,
        predicate=None if claim.subject == ANY else claim.subject,
    )
