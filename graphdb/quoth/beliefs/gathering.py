"""Gathers what the rules need to know about some subjects, at a cost that depends on them alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from quoth.beliefs.evidence import Evidence, Pair, Unfounded
from quoth.beliefs.names import AliasLink, Names
from quoth.beliefs.overlay import records_of
from quoth.beliefs.records import Subjects
from quoth.ledger import Reader
from quoth.model.claim import Claim
from quoth.model.schema import Schema

Wanted = Mapping[str, Collection[str] | None]
"""Subjects, each with the predicates that are asked for, or None for all."""


class Gatherer:
    """Follows aliases and changes of name, and decides how much of the past must be read."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.records = records_of(reader)
        self.unfounded: set[Unfounded] = set()
        """The conclusions that were left out of the beliefs that were formed with this gatherer."""

    @property
    def has_aliases(self) -> bool:
        return self.records.has_aliases

    @property
    def has_verdicts(self) -> bool:
        return self.records.has_verdicts

    @cached_property
    def schemas(self) -> dict[str, Schema]:
        return {version: rules.schema for version, rules in self.records.catalog.rules.items()}

    def families(self, spellings: Iterable[str]) -> Names:
        """Every alias that has ever joined these spellings with others, however indirectly."""
        return self.follow(Names(self.records.commit), spellings, backward=True)

    def meanings(self, spellings: Iterable[str]) -> Names:
        """The aliases that lead on from these spellings."""
        return self.follow(Names(self.records.commit), spellings)

    def pairs_of(self, claims: Iterable[Claim]) -> list[Pair]:
        """The canonical subject and the predicate of each claim, in order."""
        claims = list(claims)
        names = self.meanings(claim.subject for claim in claims)
        return [(names.canonical(c.subject, c.provenance.stored_name), c.predicate) for c in claims]

    def links_entities(self, claim: Claim) -> bool:
        """Whether a claim's object is the name of an entity."""
        declared = self.schemas[claim.provenance.schema_version].predicate(claim.predicate)
        return claim.object is not None and declared is not None and declared.object == "entity"

    def all_links(self) -> list[AliasLink]:
        return self.records.links(None)

    def follow(self, names: Names, spellings: Iterable[str], *, backward: bool = False) -> Names:
        """Add the aliases that lead on from these spellings and, if `backward`, lead to them."""
        seen = set(spellings)
        fresh = seen.copy()
        while fresh and self.has_aliases:
            links = self.records.links(fresh, backward=backward)
            names.add(links)
            fresh = {end for link in links for end in (link.name, link.canonical)} - seen
            seen |= fresh
        return names

    def evidence(
        self,
        wanted: Wanted,
        kinds: list[str],
        *,
        active: bool = True,
        most: int | None = None,
    ) -> tuple[list[Evidence], Names]:
        """The claims that bear on these subjects' beliefs, and the aliases that name them.

        Some claims may be of a former subject or predicate, which is not read in full. Without
        `active`, only those that bear on verdicts. Past `most` claims, raises `TooMany`.
        """
        names, found = self.families(wanted), dict[str, Evidence]()

        def read(asked: Wanted, *, active: bool, ended: bool) -> list[Evidence]:
            subjects = spelled(asked, names)
            claims = self.records.claims(subjects, kinds, most, active=active, ended=ended)
            return [found.setdefault(claim.id, claim) for claim in claims]

        claims = read(wanted, active=active, ended=False)
        past = self._needing_history(claims, names)
        # Verdicts and corrections may lie under an earlier name of the subject or the predicate.
        heirs: dict[Pair, set[Pair]] = defaultdict(set)
        pairs = {(name, each) for name, predicates in wanted.items() for each in predicates or ()}
        while (self.has_verdicts or past) and (former := self._former(pairs, claims, heirs)):
            self.follow(names, (subject for subject, _ in former), backward=True)
            pairs, claims = former, read(by_subject(former), active=False, ended=False)
            past |= {(each.subject, each.predicate) for each in claims if each.judgements}
        if past:
            history = by_subject(_connected(past, heirs, names))
            read(history, active=bool(heirs) or not active, ended=True)
        claims = list(found.values())
        self.name_objects(names, claims)
        return claims, names

    def name_objects(self, names: Names, claims: Iterable[Evidence]) -> None:
        if self.has_aliases:
            self.follow(names, (each.object for each in claims if isinstance(each.object, str)))

    def linked(self, pairs: Iterable[Pair], seen: set[Pair], *, derived: bool) -> Iterator[Pair]:
        """The other names that these pairs have had or been given and, if `derived`, all that
        derives from them. Pairs in `seen` are passed over, and those that are found are added.
        """
        fresh = list(pairs)
        while fresh:
            wanted = by_subject(fresh)
            found = self.records.linked(spelled(wanted, self.families(wanted)), derived=derived)
            for old, new in self.renamed_predicates:
                found += [(subject, new) for subject, each in fresh if each == old]
                found += [(subject, old) for subject, each in fresh if each == new]
            fresh = list(set(found) - seen)
            seen.update(fresh)
            yield from fresh

    @cached_property
    def renamed_predicates(self) -> set[tuple[str, str]]:
        """Each old name of a predicate, with a new one that some schema gives it."""
        declared = (item for schema in self.schemas.values() for item in schema.predicates.items())
        return {(each.was, name) for name, each in declared if each.was}

    def _former(
        self, pairs: set[Pair], claims: list[Evidence], heirs: dict[Pair, set[Pair]]
    ) -> set[Pair]:
        """The earlier names of some pairs and claims that are not in `heirs` yet. Adds them."""
        moves = [
            (each.renamed_from, (each.subject, each.predicate))
            for each in claims
            if each.renamed_from
        ]
        if self.renamed_predicates:
            pairs = pairs | {(each.subject, each.predicate) for each in claims}
            for old, new in self.renamed_predicates:
                moves += [((name, old), (name, new)) for name, each in pairs if each == new]
        fresh = {former for former, _ in moves} - heirs.keys()
        for former, heir in moves:
            heirs[former].add(heir)
        return fresh

    def _needing_history(self, claims: list[Evidence], names: Names) -> set[Pair]:
        """The subjects and predicates whose beliefs may depend on claims that have ended.

        Ended claims tell whether a verdict has lapsed, and whether a claim is a correction or was
        restored. That matters only where claims are ranked, or their source may be withdrawn.
        """
        past = {(claim.subject, claim.predicate) for claim in claims if claim.judgements}
        if not any(claim.supersedes or claim.restores for claim in claims):
            return past
        topics: dict[Pair, list[Evidence]] = defaultdict(list)
        for claim in claims:
            if claim.ended is None:
                topics[names.family(claim.subject)[0], claim.predicate].append(claim)
        withdrawals = self.records.withdrawals
        return past | {
            pair
            for pair, topic in topics.items()
            for claim in topic
            if (claim.supersedes or claim.restores)
            and (len(topic) > 1 or claim.source in withdrawals)
        }


def by_subject(pairs: Iterable[Pair]) -> dict[str, set[str]]:
    wanted = defaultdict(set)
    for subject, predicate in pairs:
        wanted[subject].add(predicate)
    return wanted


def spelled(wanted: Wanted, names: Names) -> Subjects:
    """Every spelling in the families of some subjects, once."""
    asked: dict[str, set[str] | None] = {}
    for name, predicates in wanted.items():
        family = names.family(name)[0]
        before = asked.get(family, set())
        asked[family] = None if predicates is None or before is None else {*before, *predicates}
    return [(name, asked[family]) for family in asked for name in names.family(family)]


def _connected(pairs: set[Pair], heirs: Mapping[Pair, set[Pair]], names: Names) -> set[Pair]:
    """These pairs, with all that changes of name join them to."""

    def family(pair: Pair) -> Pair:
        return names.family(pair[0])[0], pair[1]

    beside: dict[Pair, set[Pair]] = defaultdict(set)
    for former, later in heirs.items():
        for heir in later:
            beside[family(former)].add(family(heir))
            beside[family(heir)].add(family(former))
    found = fresh = set(map(family, pairs))
    while fresh := {other for pair in fresh for other in beside[pair]} - found:
        found = found | fresh
    return found
