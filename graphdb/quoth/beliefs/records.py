"""Every read from which beliefs are formed. The rest of the package reads through this class."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from quoth.beliefs.evidence import Evidence, Judgement, Pair
from quoth.beliefs.names import AliasLink
from quoth.beliefs.ranking import Order
from quoth.beliefs.withdrawing import Withdrawal, withdrawal
from quoth.format import nodes, slots
from quoth.format.built_in import BELIEF_RULES
from quoth.format.rules import Rules, stored
from quoth.ledger import PAGE, Catalog, Reader
from quoth.model.errors import DatabaseError
from quoth.model.statement import Kind

ALIAS, DISTINCT, REVIEW = "alias", "distinct-from", "review"
PREFER = {"source": "prefer-source", "extractor": "prefer-extractor"}
"""The predicates of the system claims that record decisions."""

Subjects = Iterable[tuple[str, Collection[str] | None]]
"""Spellings of subjects, each with the predicates that are asked for, or None for all."""

_UNLIMITED = 2**62

_UNWANTED = dict.fromkeys(
    [*nodes.NOT_CONTENT, "subject", "predicate", "object", "quote", "span"], 1
)
"""The properties of a claim that `beliefs/evidence` gives by position, or that no belief needs."""


class TooMany(Exception):
    """The subjects have more claims than the caller will hold at once."""


class Respelled(NamedTuple):
    """Two claims of one source that have the same saying in two spellings."""

    old: Evidence
    new: Evidence


def order_of(id: str, content: Mapping[str, Any]) -> Order:
    """The preference that a system claim records."""
    return Order(
        id,
        "source" if content["predicate"] == PREFER["source"] else "extractor",
        content["object"],
        None if content["subject"] == "*" else content["subject"],
    )


class Records:
    """Reads what is stored at one commit, and keeps only what is true of the whole graph."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.commit = reader, reader.commit
        self._links_at: dict[str, list[AliasLink]] | None = None

    @cached_property
    def _overview(self) -> dict[str, Any]:
        return self.reader.rows("beliefs/overview")[0]

    @property
    def has_aliases(self) -> bool:
        return bool(self._overview["aliases"])

    @property
    def has_verdicts(self) -> bool:
        return bool(self._overview["verdicts"])

    @cached_property
    def orders(self) -> list[Order]:
        return self._orders()

    def _orders(self) -> list[Order]:
        preferences = self._overview["preferences"]
        return [order_of(node["id"], nodes.claim_content(node)) for node in preferences]

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog("", self._defined, ())

    @cached_property
    def _defined(self) -> dict[Rules, int]:
        return self._schemas()

    def _schemas(self) -> dict[Rules, int]:
        rows = self.reader.rows("ledger/read/schemas")
        return {stored(row["definition"]): row["commit"] for row in rows}

    @property
    def rules_since(self) -> int | None:
        """The commit from which sources can be withdrawn, and derived claims need their inputs."""
        rules = self.catalog.rules.get(BELIEF_RULES)
        return self._defined[rules] if rules else None

    @cached_property
    def withdrawals(self) -> dict[str, Withdrawal]:
        """By name, the sources that have a version whose latest verdict is `wrong`."""
        if not (self.has_verdicts and self.rules_since):
            return {}
        sources = self._judged_sources().items()
        return {name: found for name, versions in sources if (found := withdrawal(name, versions))}

    def _judged_sources(self, also: Collection[str] = ()) -> dict[str, list[dict[str, Any]]]:
        rows = self.reader.rows("beliefs/judged_sources", also=list(also))
        return {row["name"]: row["versions"] for row in rows}

    def links(self, names: Iterable[str] | None, *, backward: bool = False) -> list[AliasLink]:
        """The aliases of some names or, with None, of all. `backward` adds those to them."""
        if not self.has_aliases:
            return []
        if names is None:
            rows = self.reader.rows("beliefs/links:ledger/read/system_predicate", predicate=ALIAS)
            links = [AliasLink(*link) for link in rows[0]["links"]]
            # A reading of the whole graph goes on to ask about every name.
            at = defaultdict(list)
            for link in links:
                for end in (link.name, link.canonical):
                    at[end].append(link)
            self._links_at = at
            return links
        if self._links_at is not None:
            near = ((name, link) for name in names for link in self._links_at.get(name, ()))
            return list({link: None for name, link in near if backward or link.name == name})
        rows = self.reader.rows("beliefs/links:beliefs/aliases", names=[*names], backward=backward)
        return [AliasLink(*link) for link in rows[0]["links"]]

    def entity_names(self, after: str | None = None) -> Iterator[str]:
        """The spellings that claims have used, in the order of their keys, and maybe later ones."""
        reader = self.reader
        last = f"{reader.graph}/" if after is None else self._key(after)
        while names := reader.rows("beliefs/entity_names", after=last, limit=4 * PAGE)[0]["names"]:
            yield from names
            last = self._key(names[-1])

    def claims(
        self, subjects: Subjects, kinds: list[str], most: int | None, *, active: bool, ended: bool
    ) -> list[Evidence]:
        """Some subjects' claims: those that are judged or renamed, and the `active` or `ended`.

        Past `most` claims, raises `TooMany`.
        """
        limit = _UNLIMITED if most is None else most + 1
        asked = {"subjects": self._keyed(subjects), "kinds": kinds, "limit": limit}
        found = self._evidence("beliefs/of_subjects", **asked, active=active, ended=ended)
        if len(found) == limit:
            raise TooMany
        return found

    def by_id(self, ids: Iterable[str]) -> list[Evidence]:
        """These claims, of any status, unless they are erased."""
        return self._evidence("ledger/read/by_id", ids=list(ids))

    def respellings(self, subjects: Subjects) -> list[Respelled]:
        """The claims of these subjects that have been respelled, each with its new spelling."""
        (row,) = self.reader.rows("beliefs/respellings", subjects=self._keyed(subjects))
        if not row["pairs"]:
            return []
        claims = {each.id: each for each in self.by_id({id for ids in row["pairs"] for id in ids})}
        return [Respelled(claims[old], claims[new]) for old, new in row["pairs"]]

    def pointing_at(
        self, spellings: Iterable[str], kinds: list[str], predicate: str | None
    ) -> list[Pair]:
        """The subjects and predicates of the active claims that have one of these objects."""
        keys = list(map(self._key, spellings))
        return self._pairs("beliefs/pointing_at", keys=keys, kinds=kinds, predicate=predicate)

    def judged_wrong(self) -> list[Pair]:
        """The subjects and predicates of the claims that anyone has ever found wrong."""
        return self._pairs("beliefs/judged")

    def linked(self, subjects: Subjects, *, derived: bool) -> list[Pair]:
        """What these subjects' claims were renamed from or to, and perhaps what they `derived`."""
        return self._pairs("beliefs/linked", subjects=self._keyed(subjects), derived=derived)

    def _key(self, name: str) -> str:
        return nodes.entity_key(self.reader.graph, name)

    def _keyed(self, subjects: Subjects) -> list[list[Any]]:
        return [[self._key(name), predicates and list(predicates)] for name, predicates in subjects]

    def _pairs(self, selection: str, **parameters: Any) -> list[Pair]:
        (row,) = self.reader.rows(f"beliefs/topics:{selection}", **parameters)
        return [(subject, predicate) for _, subject, predicate in row["topics"]]

    def _evidence(self, selection: str, **parameters: Any) -> list[Evidence]:
        (row,) = self.reader.rows(f"beliefs/evidence:{selection}", unwanted=_UNWANTED, **parameters)
        try:
            found = (self._parsed(each, by) for by, claims in row["receipts"] for each in claims)
            return [claim for claim in found if claim]
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise DatabaseError(
                f"A claim in graph {self.reader.graph} is damaged. `quoth audit` will say which, "
                "and how."
            ) from error

    def _parsed(self, row: list[Any], receipt: list[Any]) -> Evidence | None:
        """None for an erased claim."""
        id, place, kind, fingerprint, subject, predicate, object, others, ties = row
        node = dict(others)
        if "quoth_payload" in node:
            return None
        if subject is None or predicate is None:
            raise KeyError(id)
        content = {"subject": subject, "predicate": predicate, "object": object}
        if node:
            content |= nodes.claim_content(node)
        claim = self._claim(id, place, kind, content, receipt, fingerprint[slots.FINGERPRINT :])
        if not ties:
            return claim
        ending, links, inputs = ties
        if inputs:
            claim.derived_from, claim.rule = inputs, content.get("rule")
        if ending:
            claim.ended, claim.ended_by_name = ending[0], bool(ending[1])
        if links:
            _link(claim, links)
        return claim

    def _claim(
        self,
        id: str,
        place: int,
        kind: Kind,
        content: Mapping[str, Any],
        receipt: Sequence[Any],
        inputs: str,
    ) -> Evidence:
        """A claim with none of its links to other claims."""
        source, digest, extractor, version = receipt
        predicate, object = content["predicate"], content.get("object")
        declared = self.catalog.rules[version].schema.predicate(predicate)
        if declared is None:
            raise KeyError(predicate)
        start, end = content.get("valid_from"), content.get("valid_to")
        claim = Evidence(
            id,
            place,
            kind,
            content["subject"],
            predicate,
            object,
            object is not None and declared.object == "entity",
            dict(sorted(content["fields"].items())) if "fields" in content else {},
            start and nodes.moment(start),
            end and nodes.moment(end),
            source or "",
            digest,
            extractor,
            version,
            declared.cardinality,
            inputs,
        )
        if former := self.catalog.former_names(version, predicate):
            claim.former_predicates = tuple(former)
        return claim


def _link(claim: Evidence, links: list[Any]) -> None:
    supersedes, judgements = [], []
    for type, id, *rest in links:
        if type == "SUPERSEDES":
            supersedes.append(id)
            claim.by_name = bool(rest[0])
        elif type == "RESTORES":
            claim.restores = id
            if rest[0] is not None and rest != [claim.subject, claim.predicate]:
                claim.renamed_from = (rest[0], rest[1])
        else:
            judgements.append(Judgement(rest[0], id, rest[1], bool(rest[2])))
    claim.supersedes, claim.judgements = supersedes, judgements
