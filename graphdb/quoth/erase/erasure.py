"""An erasure from start to finish."""

from collections.abc import Iterator
from itertools import islice

from pydantic import Field

from quoth.beliefs import Belief
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.verdicts import returning
from quoth.erase import drafts, targets
from quoth.erase.operations import Erase
from quoth.erase.remnants import Remnant, remnants
from quoth.erase.targets import Target
from quoth.format.encoding import shown
from quoth.ledger import (
    Held,
    Note,
    Reader,
    Repository,
    Snapshot,
    Writer,
    drop_views,
    new_run_id,
    not_draftable,
    running,
    system_receipt,
    users_changes,
    writer_of,
)
from quoth.local.answers import erase_answers
from quoth.model.base import Frozen
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.limits import LISTED
from quoth.model.provenance import Provenance, Source
from quoth.model.run import SYSTEM_AGENT, Run
from quoth.views.leftovers import kept_names, views_elsewhere

BATCH = 1_000


class Erasure(Frozen):
    """How much an erasure took, and what is left: `remaining` things, the first in `remnants`.

    `views` are the named views in other databases, which hold the text until they are synced.
    `names` are labels, relationship types and property keys that spell it, which Neo4j never frees.
    `spellings` are the other names that aliases had ever joined to an erased entity, which stay.
    `returning` holds the first beliefs that come back because the verdict against them is gone.
    `drafts` says how many changes it took out of each draft that it rewrote.
    """

    run: str | None
    commit: int
    claims: int
    sources: int
    system_claims: int
    blocked: bool
    dry_run: bool
    remaining: int
    remnants: tuple[Remnant, ...]
    views: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    returning: tuple[Belief, ...] = ()
    drafts: dict[str, int] = Field(default_factory=dict)


def erase(
    repo: Repository,
    *,
    claim: str | None = None,
    source: str | None = None,
    entity: str | None = None,
    agent: str,
    reason: str,
    all_versions: bool = False,
    block: bool = False,
    dry_run: bool = False,
) -> Erasure:
    """Remove the text of a claim, a source or an entity from every moment. It cannot be undone.

    A source goes with all its versions and their claims, and an entity with every claim that has it
    under that one spelling as subject or object, and with its aliases. So
    do the reviews and other system claims about them, and whatever drafts hold of them.

    `agent` and `reason` are kept for good, so leave the erased text out of them. `block` refuses
    the same claim, source or entity from now on, by keeping a hash that could confirm a guess of
    it. If cut short, call it again.
    """
    if not reason.strip() or not agent or not Provenance(agent=agent, reason=reason).agent:
        raise InvalidInput("An erasure records who asked for it and why. Give both.")
    writer = writer_of(repo)
    if writer.holder:
        raise not_draftable()
    reader, held = writer.now(), drafts.open_drafts(writer)
    target = _target(reader, held, claim, source, entity, all_versions)
    claims = target.claims(reader)
    sources = target.source_ids
    notes = {
        *_notes(reader, claims, sources),
        *target.decisions(reader),
        *target.load_notes(reader),
    }
    cuts = drafts.cuts(held, target, {*claims, *notes}, block)
    cut_from = {cut.head.name: cut for cut in cuts if cut.taken}
    if not (claims or notes or sources or cut_from):
        name = shown(entity if source is None else source)
        raise NotFound(f"There is no {target.what} {name} in graph {repo.graph}.")
    family = Gatherer(reader).families([entity]).family(entity) if entity else []
    freed = tuple(islice(returning(Snapshot(reader), {*claims, *notes}), LISTED))
    run = None
    if not dry_run:
        run = Run(id=new_run_id("erase"), name=f"erase {target.what}", agent=SYSTEM_AGENT)
        with running(writer, run):
            # Views and kept answers go first, since an erasure that is cut short at its end cannot
            # be run again. Views go last too, since one may have been built meanwhile.
            erase_answers(repo.graph)
            drop_views(writer.database, repo.graph, timeout=writer.timeout)
            erasing = _Erasing(writer, target, run.id, agent, reason)
            claims = erasing.run({*claims, *notes}, block)
            drop_views(writer.database, repo.graph, timeout=writer.timeout)
        reader = writer.now()
        reader.rows("store/await_text_index")
    listed, remaining = remnants(reader, claims, target, {*claims, *sources, *notes}, cuts)
    return Erasure(
        run=run and run.id,
        commit=reader.commit,
        claims=len(claims),
        sources=len(sources),
        system_claims=len(notes),
        blocked=block,
        dry_run=dry_run,
        remaining=remaining,
        remnants=tuple(listed),
        views=views_elsewhere(repo),
        names=kept_names(repo, target.texts),
        spellings=tuple(sorted(name for name in family if name != entity)),
        returning=freed,
        drafts={name: len([*users_changes(cut.taken.values())]) for name, cut in cut_from.items()},
    )


def _target(
    reader: Reader,
    held: list[Held],
    claim: str | None,
    source: str | None,
    entity: str | None,
    all_versions: bool,
) -> Target:
    match claim, source, entity:
        case str(), None, None:
            return targets.of_claim(reader, held, claim, all_versions)
        case None, str(), None:
            return targets.of_source(reader, source)
        case None, None, str():
            return targets.of_entity(entity)
    raise InvalidInput("Name one thing to erase: a claim, a source or an entity.")


def _batches(ids: list[str]) -> Iterator[list[str]]:
    return (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))


def _notes(reader: Reader, claims: list[str], sources: list[str]) -> list[str]:
    asks = [{"claims": some, "sources": []} for some in _batches(claims)]
    asks += [{"claims": [], "sources": some} for some in _batches(sources)]
    found = (targets.unerased(reader, "erase/notes", **ask) for ask in asks)
    return list(dict.fromkeys(id for ids in found for id in ids))


class _Erasing:
    """Erases each node before those through which it is found, so that a rerun finds the rest."""

    def __init__(self, writer: Writer, target: Target, run: str, agent: str, reason: str) -> None:
        self.writer, self.target, self.reason = writer, target, reason
        self.by = system_receipt("quoth/erase/1", run, agent)

    def run(self, ids: set[str], block: bool) -> list[str]:
        """`ids` are the claims and notes that were found. Gives the claims that it erased."""
        writer, what = self.writer, self.target.what
        for hashes in _batches(self.target.blocks if block else []):
            writer.write([Note(self.by, each, "blocked", what) for each in hashes])
        # Drafts go first, so that no approval brings the text in behind the erasure. They go last
        # too, since one may have been written to meanwhile.
        self._erase_in_drafts(ids, block)
        if what == "source":
            self.target = targets.of_source(writer.now(), self.target.parameters["name"])
        erased = self._erase_in_graph()
        self._erase_in_drafts({*ids, *erased}, block)
        return erased

    def _erase_in_drafts(self, ids: set[str], block: bool) -> None:
        self.writer.maintain("erase/draft_answers")
        if drafts.take_out(self.writer, self.target, ids, block):
            # This record keeps a request that is under way from caching its answer.
            self.writer.write([self._record([], [])])
            self.writer.maintain("erase/draft_answers")

    def _erase_in_graph(self) -> list[str]:
        writer = self.writer
        for some in _batches(self.target.load_notes(writer.now())):
            writer.write([self._record([], []), self._claims(some)])
        erased: list[str] = []
        # Another writer may add matching claims during the erasure.
        while claims := self.target.claims(writer.now()):
            for some in _batches(claims):
                self._erase_notes(some, [])
                writer.write([self._record(some, []), self._claims(some)])
            erased += claims
        for node in self.target.sources:
            self._erase_notes([], [node["id"]])
            version = Source(name=node["name"], digest=node.get("digest", ""))
            receipts = writer.now().rows("erase/reasons", source=node["id"])
            gone = Erase(self.by, receipts=[row["receipt"] for row in receipts], sources=[node])
            writer.write([self._record([], [version]), gone])
        for some in _batches(self.target.decisions(writer.now())):
            writer.write([self._record(some, []), self._claims(some)])
        return erased

    def _erase_notes(self, claims: list[str], sources: list[str]) -> None:
        for some in _batches(_notes(self.writer.now(), claims, sources)):
            self.writer.write([self._claims(some)])

    def _claims(self, ids: list[str]) -> Erase:
        (found,) = self.writer.now().rows("erase/payloads", ids=ids)
        return Erase(self.by, found["claims"], found["receipts"])

    def _record(self, claims: list[str], sources: list[Source]) -> Note:
        return Note(
            self.by,
            self.by.run,
            "erased",
            self.target.what,
            {"why": self.reason},
            mode="event",
            claims=claims,
            sources=sources,
        )
