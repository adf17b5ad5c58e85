"""The records of a graph as they would be if some held changes were committed.

Each page of the changes counts as one commit, later than any that is stored.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from heapq import merge
from itertools import groupby
from typing import Any, cast

from quoth.beliefs.evidence import Evidence, Judgement, Pair
from quoth.beliefs.names import AliasLink
from quoth.beliefs.ranking import Order
from quoth.beliefs.records import ALIAS, PREFER, REVIEW, Records, Respelled, Subjects, order_of
from quoth.format import slots
from quoth.format.built_in import BELIEF_RULES
from quoth.format.rules import Rules
from quoth.ledger import Placed, Reader, chosen_kinds
from quoth.model.statement import Kind


def records_of(reader: Reader) -> Records:
    return HeldRecords(reader) if reader.held and reader.held.pages else Records(reader)


class HeldRecords(Records):
    """Each read gives what is stored, as the reader's held changes would leave it."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        assert reader.held is not None
        self.held = reader.held
        self.commit = self.held.last

    @cached_property
    def _reviews(self) -> list[Placed]:
        return self.held.notes(None, REVIEW)

    @cached_property
    def _judgements(self) -> dict[str, list[Judgement]]:
        """The held verdicts on claims, by the id of the claim."""
        found = defaultdict(list)
        for note in self._reviews:
            any_source = bool(note.fields.get("any_source"))
            for id in note.about.claims:
                verdict = Judgement(note.place, note.change.id, note.content["object"], any_source)
                found[id].append(verdict)
        return dict(found)

    @cached_property
    def _judged(self) -> dict[str, Pair]:
        return {each.id: (each.subject, each.predicate) for each in self.by_id(self._judgements)}

    @cached_property
    def _aliases(self) -> list[AliasLink]:
        return [
            AliasLink(
                note.content["subject"],
                note.fields["canonical"],
                note.fields.get("source"),
                note.commit,
                None,
                note.change.id,
            )
            for note in self.held.notes(None, ALIAS)
        ]

    @property
    def has_aliases(self) -> bool:
        return super().has_aliases or bool(self._aliases)

    @property
    def has_verdicts(self) -> bool:
        return super().has_verdicts or bool(self._reviews)

    def _orders(self) -> list[Order]:
        notes = self.held.notes(None, *PREFER.values())
        orders = [*super()._orders(), *(order_of(each.change.id, each.content) for each in notes)]
        ended = self.held.acting_on([each.id for each in orders])
        return [each for each in orders if each.id not in ended]

    def _schemas(self) -> dict[Rules, int]:
        stored = super()._schemas()
        known = {rules.version for rules in stored}
        new = (rules for rules in self.held.schemas() if rules.version not in known)
        return stored | dict.fromkeys(new, self.held.base + 1)

    @property
    def rules_since(self) -> int | None:
        """Any commit adopts today's rules of belief, so these changes would."""
        return super().rules_since if BELIEF_RULES in self.catalog.rules else self.held.base + 1

    def _judged_sources(self, also: Collection[str] = ()) -> dict[str, list[dict[str, Any]]]:
        judged = {source.name for note in self._reviews for source in note.about.sources}
        sources = super()._judged_sources([*judged, *also])
        for name in judged | sources.keys():
            self._add_versions(name, sources.setdefault(name, []))
        return sources

    def _add_versions(self, name: str, versions: list[dict[str, Any]]) -> None:
        """Add what the held changes do to a source, in the form of `beliefs/judged_sources`."""
        by_digest = {each["digest"] or "": each for each in versions}
        for new in self.held.versions([name]):
            if (new.digest or "") not in by_digest:
                made = {"id": new.id, "digest": new.digest, "commit": new.commit}
                readings = self._whole_readings(name, new.commit)
                versions.append(made | {"arrivals": [], "verdicts": [], "readings": readings})
                by_digest[new.digest or ""] = versions[-1]
        for note in [*self.held.notes(name, "loaded", "extracted"), *self._reviews]:
            about = [each.digest or "" for each in note.about.sources if each.name == name]
            for version in (by_digest[digest] for digest in about if digest in by_digest):
                if note.content["predicate"] == REVIEW:
                    version["verdicts"].append([note.place, note.change.id, note.content["object"]])
                    continue
                version["arrivals"].append(note.place)
                if note.content["predicate"] == "extracted" or note.fields.get("complete"):
                    version["readings"].append([note.commit, note.fields.get("extractor")])

    def _whole_readings(self, name: str, since: int) -> list[list[Any]]:
        """A complete load of a folder, or a list of claims, reads the sources that it records."""
        loads = (each for each in self.held.notes(None, "loaded") if each.fields.get("complete"))
        last = max((each.commit for each in loads), default=0)
        readings = self.held.readings([name])
        return [[commit, read.extractor] for commit, read in readings if since <= commit <= last]

    def links(self, names: Iterable[str] | None, *, backward: bool = False) -> list[AliasLink]:
        asked = None if names is None else set(names)
        links = super().links(asked, backward=backward) + [
            link
            for link in self._aliases
            if asked is None or link.name in asked or (backward and link.canonical in asked)
        ]
        ended = self.held.acting_on([link.id for link in links if link.until is None])
        return [
            link._replace(until=ended[link.id].commit) if link.id in ended else link
            for link in links
        ]

    def entity_names(self, after: str | None = None) -> Iterator[str]:
        start = "" if after is None else self._key(after)
        new = sorted((each for each in self.held.names() if self._key(each) > start), key=self._key)
        return (name for name, _ in groupby(merge(super().entity_names(after), new, key=self._key)))

    def claims(
        self, subjects: Subjects, kinds: list[str], most: int | None, *, active: bool, ended: bool
    ) -> list[Evidence]:
        wanted = dict(subjects)

        def is_wanted(subject: str, predicate: str) -> bool:
            return (predicates := wanted.get(subject, ())) is None or predicate in predicates

        # A claim that is stored as active may be one that the held changes end.
        stored = super().claims(wanted.items(), kinds, most, active=active or ended, ended=ended)
        judged = {id for id, pair in self._judged.items() if is_wanted(*pair)}
        stored += self._stored(judged - {claim.id for claim in stored})
        new = [each for each in self.held.claims("subject", wanted) if is_wanted(*each.pair)]
        return [
            claim
            for claim in self._with_held(stored, new)
            if claim.kind in kinds
            and (claim.judgements or claim.renamed_from or (ended if claim.ended else active))
        ]

    def by_id(self, ids: Iterable[str]) -> list[Evidence]:
        asked = set(ids)
        return self._with_held(self._stored(asked), self.held.claims("id", asked))

    def respellings(self, subjects: Subjects) -> list[Respelled]:
        subjects = list(subjects)
        old = {claim.id: claim for claim in self._linkable(subjects)}
        restoring = self.held.acting_on(old, ending=False).values()
        new = self._with_held([], restoring)
        return super().respellings(subjects) + [Respelled(old[c.restores or ""], c) for c in new]

    def pointing_at(
        self, spellings: Iterable[str], kinds: list[str], predicate: str | None
    ) -> list[Pair]:
        spellings = list(spellings)
        new = (each.pair for each in self.held.claims("object", spellings))
        stored = super().pointing_at(spellings, kinds, predicate)
        return stored + [pair for pair in new if predicate in (None, pair[1])]

    def judged_wrong(self) -> list[Pair]:
        return [*super().judged_wrong(), *self._judged.values()]

    def linked(self, subjects: Subjects, *, derived: bool) -> list[Pair]:
        subjects = list(subjects)
        own = {claim.id: claim for claim in self._linkable(subjects)}
        renamed = [
            new.pair
            for id, new in self.held.acting_on(own, ending=False).items()
            if new.pair != (own[id].subject, own[id].predicate)
        ]
        return [
            *super().linked(subjects, derived=derived),
            *renamed,
            *(claim.renamed_from for claim in own.values() if claim.renamed_from),
            *(each.pair for each in self.held.deriving_from(own if derived else ())),
        ]

    def _linkable(self, subjects: Subjects) -> list[Evidence]:
        """All these subjects' claims, unless no held change restores or derives from any claim."""
        if not self.held.refers_back():
            return []
        return self.claims(subjects, chosen_kinds(None), None, active=True, ended=True)

    def _stored(self, ids: Collection[str]) -> list[Evidence]:
        return super().by_id(ids) if ids else []

    def _with_held(self, stored: list[Evidence], new: Iterable[Placed]) -> list[Evidence]:
        """Stored and new claims, with the held endings and verdicts."""
        # An approval that is under way has stored some of the held claims.
        known = {claim.id for claim in stored}
        added = [self._new(each) for each in new if each.change.id not in known]
        restored = {claim.restores for claim in added if claim.restores}
        pairs = {each.change.id: each.pair for each in self.held.claims("id", restored)}
        pairs |= {c.id: (c.subject, c.predicate) for c in self._stored(restored - pairs.keys())}
        for claim in added:
            if (former := pairs.get(claim.restores or "")) != (claim.subject, claim.predicate):
                claim.renamed_from = former
        claims = stored + added
        endings = self.held.acting_on([claim.id for claim in claims if claim.ended is None])
        for claim in claims:
            if ending := endings.get(claim.id):
                claim.ended, claim.ended_by_name = ending.commit, ending.change.by_name
            if verdicts := self._judgements.get(claim.id):
                claim.judgements = list({*claim.judgements, *verdicts})
        return claims

    def _new(self, placed: Placed) -> Evidence:
        change, by = placed.change, placed.change.by
        said = change.statement
        assert said
        receipt = by.source.name, by.source.digest or None, by.extractor, by.rules.version
        kind, inputs = cast(Kind, said.kind), slots.with_inputs("", list(said.inputs))
        claim = self._claim(said.id, placed.place, kind, said.content, receipt, inputs)
        claim.supersedes, claim.restores = change.ends, change.restores
        claim.by_name = change.by_name and bool(change.ends)
        if said.inputs and (rule := said.content.get("rule")):
            claim.derived_from, claim.rule = said.inputs, rule
        return claim
