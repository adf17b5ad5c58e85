"""What a plan needs to know of the graph, what was found, and the state that plans change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quoth.format import nodes, slots
from quoth.format.encoding import Document, digest
from quoth.format.ids import ambiguous, could_be_id, no_such_claim
from quoth.format.record import commit_of
from quoth.format.rules import Rules
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.encoding import SETTLED, Attribution, Encoded
from quoth.model.claim import Status
from quoth.model.provenance import Source


class Refutation(NamedTuple):
    """The commit in which a claim was retracted by name, or corrected to another saying."""

    commit: int
    saying: str


class KnownSource(NamedTuple):
    id: str
    digest: str | None
    text: str | None
    produced_by: str | None = None


class Said(NamedTuple):
    """What a claim says, and its `receipt`'s extractor, agent and reason.

    `correction` is the id of the active claim that people have put in its place, if any.
    `corrected` is the content of the claim whose place people gave to this one, if any.
    """

    content: Document
    source: Source
    cited: KnownSource
    receipt: Document
    correction: str | None
    corrected: Document | None


class Lapsed(NamedTuple):
    """A correction that a load retracted in a `commit`, when what it corrected left the source."""

    commit: int
    correction: "StoredClaim"


@dataclass(slots=True)
class StoredClaim:
    """What the planner knows of a claim. An erased one has no slot or fingerprint.

    A claim is made or ended *by name* when a caller gave the id of the claim to end, as
    `supersede`, `retract` and `revert` do. `refuted` and `lapsed` are read only for loads, and
    `said` only where the claim may be respelled.
    """

    id: str
    place: int
    kind: str
    slot: str | None
    fingerprint: str | None
    name: str | None
    schema: str
    status: Status = "active"
    successor: str | None = None
    restored_by: str | None = None
    made_by_name: bool = False
    ended_by_name: bool = False
    restores: bool = False
    refuted: Refutation | None = None
    said: Said | None = None
    lapsed: Lapsed | None = None

    @property
    def commit(self) -> int:
        return commit_of(self.place)


class Watch(NamedTuple):
    """Asks what complete loads have written after commit `since`, but for the load with `token`.

    It also asks whether a draft has been approved since.
    """

    since: int
    token: str


@dataclass
class Needs:
    """Gathers what a group of writes must read.

    `slots` gives each slot's predicate, or None if its cardinality cannot vary. `depth` is how
    many ended claims a slot shows. `sources` says of each lookup key whether its text is needed.
    """

    graph: str
    slots: dict[str, str | None] = field(default_factory=dict)
    depth: int = 4
    refutations: bool = False
    contents: bool = False
    watch: Watch | None = None
    ids: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    references: set[str] = field(default_factory=set)
    quotes: int = 0
    sources: dict[str, bool] = field(default_factory=dict)
    runs: set[str] = field(default_factory=set)
    ancestors_of: set[str] = field(default_factory=set)
    schemas: list[Rules] = field(default_factory=list)
    _seen: set[Attribution] = field(default_factory=set)

    def claim(self, reference: str) -> None:
        """Ask for the claim that an id, the start of an id, or a name refers to."""
        self.references.add(reference)

    def source(self, source: Source, *, text: bool = False) -> None:
        key = nodes.source_version(self.graph, source.name, source.digest)
        self.sources[key] = self.sources.get(key, False) or (text and source.text is None)
        if source.produced_by:
            self.claim(source.produced_by)
            key = nodes.source_version(self.graph, source.name, _result_digest(source))
            self.sources[key] = self.sources.get(key, False) or (text and source.text is None)

    def receipt(self, by: Attribution) -> None:
        if by not in self._seen:
            self._seen.add(by)
            self.source(by.source)
            self.runs.add(by.run)

    def statement(self, encoded: Encoded, *, slot: bool) -> None:
        """Ask for all that writing a statement needs, and for the claims in its slot if so told."""
        content = encoded.content
        self.receipt(encoded.by)
        if slot:
            by_key = "key" in content or encoded.kind == "system"
            self.slots[encoded.slot] = None if by_key else content["predicate"]
        is_settled = encoded.quote_match and encoded.quote_match[0] == SETTLED
        if ("quote" in content or "span" in content) and not is_settled:
            self.quotes += 1
            self.source(encoded.by.source, text=True)
        if "name" in content:
            self.names.add(content["name"])
        for reference in encoded.inputs:
            self.claim(reference)

    def parameters(self) -> Document:
        prefix = slots.graph_prefix(self.graph)
        return {
            "slots": [prefix + slot for slot in self.slots],
            "depth": self.depth,
            "refutations": self.refutations,
            "contents": self.contents,
            "watch": self.watch and self.watch._asdict(),
            "ids": list(self.ids.union(filter(could_be_id, self.references))),
            "names": list(self.names | self.references),
            "sources": [{"key": key, "text": text} for key, text in self.sources.items()],
            "runs": list(self.runs),
            "ancestors_of": list(self.ancestors_of),
        }


@dataclass
class Found:
    """What a graph held at one `head`, as far as it was asked.

    `claims` gives new objects on each call, since plans change them. `strays` gives, by slot, the
    ids of claims that were stored under another cardinality and belong in it.
    """

    head: Document
    catalog: Catalog
    claims: Callable[[], Iterable[StoredClaim]]
    sources: dict[str, KnownSource]
    runs: set[str]
    parents: dict[str, str] = field(default_factory=dict)
    strays: dict[str, list[str]] = field(default_factory=dict)
    loaded_meanwhile: list[list[Any]] = field(default_factory=list)
    approved_meanwhile: bool = False

    @classmethod
    def read(cls, row: Document, catalog: Catalog | None) -> "Found":
        """From the row of `ledger/write/state`, which leaves out the `catalog` if it is current."""
        head = row["head"] or {"head": 0}
        if catalog is None or row["catalog"]:
            catalog = Catalog.read(head.get("catalog", "-"), row["catalog"])
        return cls(
            head,
            catalog,
            lambda: map(_stored_claim, row["claims"]),
            {key: KnownSource(*source) for key, *source in row["sources"]},
            set(row["runs"]),
            dict(row["parents"]),
            loaded_meanwhile=row["loads"],
            approved_meanwhile=row["approved"],
        )


class State:
    """The part of a graph that was found. Plans change it as they go, so they apply in order."""

    def __init__(self, graph: str, found: Found) -> None:
        self.graph = graph
        self.catalog = found.catalog
        self.claims: dict[str, StoredClaim] = {}
        self.slots: dict[str, list[StoredClaim]] = {}
        self.names: dict[str, StoredClaim] = {}
        self.pending: dict[str, StoredClaim] = {}
        """By the id of a statement, the claim that stands for it."""
        self.sources = dict(found.sources)
        self.runs = set(found.runs)
        self.parents = dict(found.parents)
        self.loaded_meanwhile = found.loaded_meanwhile
        self.approved_meanwhile = found.approved_meanwhile
        for claim in found.claims():
            if claim.id not in self.claims:
                self.hold(claim)
        for slot, ids in found.strays.items():
            self.slots.setdefault(slot, []).extend(self.claims[id] for id in ids)

    def hold(self, claim: StoredClaim) -> None:
        self.claims[claim.id] = claim
        if claim.slot is not None:
            self.slots.setdefault(claim.slot, []).append(claim)
        if claim.name is not None and claim.place >= self.names.get(claim.name, claim).place:
            self.names[claim.name] = claim

    def find(self, reference: str) -> StoredClaim:
        """The claim with this id, else this name, else an id that starts so."""
        for known in (self.claims, self.pending, self.names):
            if reference in known:
                return known[reference]
        ids = [id for id in self.claims if id.startswith(reference) and could_be_id(reference)]
        if len(ids) > 1:
            raise ambiguous(reference, ids[:2])
        if not ids:
            raise no_such_claim(reference, self.graph)
        return self.claims[ids[0]]

    def source(self, source: Source) -> KnownSource | None:
        return self._version(source.name, self.digest_of(source))

    def digest_of(self, source: Source) -> str | None:
        """A source version links to one effect, so an equal result of another gets a new digest."""
        if source.produced_by and (known := self._version(source.name, source.digest)):
            effect = self.find(source.produced_by)
            return source.digest if known.produced_by == effect.id else _result_digest(source)
        return source.digest

    def _version(self, name: str, digest: str | None) -> KnownSource | None:
        return self.sources.get(nodes.source_version(self.graph, name, digest))


def _result_digest(source: Source) -> str:
    return digest(f"{source.digest or ''}\n{source.produced_by}")


def _stored_claim(row: list[Any]) -> StoredClaim:
    id, place, kind, slot, fingerprint, name, schema, links, ending, said, lapsed = row
    slot = slot and slot[slots.GRAPH_PREFIX :]
    claim = StoredClaim(id, place, kind, slot, fingerprint, name, schema)
    for type, outgoing, by_name, other in links:
        if type == "RETRACTS":
            claim.status, claim.ended_by_name = "retracted", by_name
        elif type == "SUPERSEDES" and outgoing:
            claim.status, claim.ended_by_name, claim.successor = "superseded", by_name, other
        elif type == "SUPERSEDES":
            claim.made_by_name = by_name
        elif outgoing:
            # A claim that restores its own predecessor only respells it.
            claim.restores = not any(link[::3] == ["SUPERSEDES", other] for link in links)
        else:
            claim.restored_by = other
    if said and fingerprint:
        claim.said = _said(*said)
    if lapsed:
        commit, node, schema, *origin = lapsed
        parts = node["id"], node["quoth_seq"], kind, None, node["quoth_print"], None, schema
        claim.lapsed = Lapsed(commit, StoredClaim(*parts, "retracted", said=_said(node, *origin)))
    if ending and fingerprint:
        commit, node, successor = ending
        saying = slots.saying(nodes.claim_content(node), fingerprint)
        if not successor or slots.saying(nodes.claim_content(successor), fingerprint) != saying:
            claim.refuted = Refutation(commit, saying)
    return claim


def _said(
    node: Document,
    version: list[Any],
    receipt: Document,
    correction: str | None = None,
    corrected: Document | None = None,
) -> Said:
    name, *cited = version
    source = Source(name=name, digest=cited[1] or "")
    content, before = nodes.claim_content(node), corrected and nodes.claim_content(corrected)
    return Said(content, source, KnownSource(*cited), receipt, correction, before)
