"""Beliefs against a model that applies the rules one instant at a time, with no cleverness."""

import os
import random
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from quoth import Conflict, NotFound, Schema, beliefs
from quoth.review import review
from story import by, say, touched

ANY_FIELD = {"fields": {"*": {}}}
SCHEMA = Schema(
    version="open",
    predicates={
        "one": {"cardinality": "one", **ANY_FIELD},
        "latest": {"cardinality": "latest", **ANY_FIELD},
        "many": ANY_FIELD,
    },
)
SUBJECTS, OBJECTS, SOURCES, EXTRACTORS = "abc", "xyz", ["s", "t"], ["m", "n"]
YEARS = {year: datetime(year, 1, 1, tzinfo=UTC) for year in (2000, 2010, 2020, 2030)}
PERIODS = [(None, None)] * 6 + [(2010, None), (2020, None), (2010, 2020), (None, 2030)]


@dataclass
class Verdict:
    claim: object
    verdict: str
    any_source: bool
    commit: int
    aliases: dict


class Model:
    """`claims` holds every claim as it stands, and `ended_by_name` the ids that a person ended."""

    def __init__(self):
        self.aliases, self.orders, self.verdicts = {}, {}, []
        self.claims, self.corrections, self.ended_by_name = {}, {}, set()

    def name(self, spelling, claim, aliases):
        name = aliases.get((spelling, claim.provenance.source), spelling)
        while (name, None) in aliases:
            name = aliases[name, None]
        return name

    def saying(self, claim, aliases):
        subject, object = (
            self.name(each, claim, aliases) for each in (claim.subject, claim.object)
        )
        return subject, claim.predicate, claim.valid_from, claim.valid_to, object

    def original(self, claim):
        return self.original(self.claims[claim.restores]) if claim.restores else claim

    def correction(self, claim):
        claim = self.original(claim)
        if claim.id in self.corrections or not claim.supersedes:
            return self.corrections.get(claim.id, 0)
        old = self.claims[claim.supersedes[0]]
        return self.correction(old) if self.saying(old, {}) == self.saying(claim, {}) else 0

    def stated(self, claim):
        reverted = claim.restores and claim.supersedes
        return self.stated(self.claims[claim.restores]) if reverted else claim.commit

    def lapsed(self, verdict, claim):
        judged = self.saying(verdict.claim, verdict.aliases)
        own = [
            (other, said[-1])
            for other in self.claims.values()
            if (said := self.saying(other, verdict.aliases))[:2] == judged[:2]
            and other.provenance.source == verdict.claim.provenance.source
            and any(holds(other, at) and holds(verdict.claim, at) for at in YEARS.values())
        ]
        stood = {
            value
            for other, value in own
            if other.commit <= verdict.commit
            and ((other.ended_commit or 999) > verdict.commit or other.id in self.ended_by_name)
        }
        for other, value in own:
            if value == judged[-1]:
                continue
            if self.correction(other) and self.stated(other) >= verdict.commit:
                successor = self.claims.get(other.superseded_by)
                goes_on = successor and self.correction(successor) == self.correction(other)
                if not goes_on and (other.ended_commit or 999) <= self.stated(claim):
                    return True
            elif verdict.commit < self.stated(other) <= self.stated(claim):
                replaced = any(old.id in other.supersedes and was == judged[-1] for old, was in own)
                if replaced or value not in stood:
                    return True
        return False

    def covers(self, verdict, claim):
        return (
            self.saying(claim, verdict.aliases) == self.saying(verdict.claim, verdict.aliases)
            and (verdict.any_source or claim.provenance.source == verdict.claim.provenance.source)
            and (claim.predicate == "many" or not self.lapsed(verdict, claim))
        )

    def verdict(self, claim):
        for index, verdict in reversed(list(enumerate(self.verdicts))):
            later = self.verdicts[index:]
            lifted = any(
                v.verdict != verdict.verdict and self.covers(v, verdict.claim) for v in later
            )
            if not lifted and self.covers(verdict, claim):
                return verdict
        return Verdict(None, "none", False, 0, {})

    def merit(self, claims):
        def person(claim):
            verdict = self.verdict(claim)
            return max(verdict.commit * (verdict.verdict == "right"), self.correction(claim))

        def preferred(claim):
            keys = [(p, what) for p in (claim.predicate, None) for what in ("source", "extractor")]
            orders = [(self.orders.get(key, []), getattr(claim.provenance, key[1])) for key in keys]
            return [-order.index(name) if name in order else -9 for order, name in orders]

        newest = max((self.original(claim).commit, claim.commit) for claim in claims)
        if claims[0].predicate == "latest":
            return {"recency": newest}
        return {
            "person": max(map(person, claims)),
            "preference": max(map(preferred, claims)),
            "support": len({(c.provenance.source, c.provenance.extractor) for c in claims}),
            "confidence": max(claim.fields.get("confidence", -1) for claim in claims),
            "recency": newest,
        }

    def believed(self, at):
        """For each subject, predicate and object believed at an instant: its claims and rivals."""
        active = [claim for claim in self.claims.values() if claim.status == "active"]
        kept = {
            c: self.saying(c, self.aliases) for c in active if self.verdict(c).verdict != "wrong"
        }
        topics = {}
        for claim, (subject, predicate, start, end, object) in kept.items():
            starts = [said[2] for said in kept.values() if said[:2] == (subject, predicate)]
            overtaken = start and not end and any(each and start < each <= at for each in starts)
            if holds(claim, at) and (predicate == "many" or not overtaken):
                topics.setdefault((subject, predicate), {}).setdefault(object, []).append(claim)
        found = {}
        for (subject, predicate), objects in topics.items():
            ranked = sorted(objects, key=lambda o: list(self.merit(objects[o]).values()))[::-1]
            for object in ranked if predicate == "many" else ranked[:1]:
                rivals, rule = set() if predicate == "many" else set(ranked[1:]), None
                if rivals:
                    first, second = (self.merit(objects[each]) for each in ranked[:2])
                    rule = next(rule for rule in first if first[rule] != second[rule])
                found[subject, predicate, object] = ({c.id for c in objects[object]}, rivals, rule)
        return found


def holds(claim, at):
    return (claim.valid_from or at) <= at and (claim.valid_to is None or at < claim.valid_to)


def believed(snapshot, at):
    found = {}
    for belief in beliefs.beliefs(snapshot, valid_at=at):
        rule = {"verdict": "person", "correction": "person"}.get(
            belief.decided_by, belief.decided_by
        )
        assert belief.disputed == (rule in ("support", "confidence", "recency"))
        key = (belief.subject, belief.predicate, belief.object)
        ids = found.get(key, [set()])[0] | set(belief.claims)
        found[key] = (ids, {rival.object for rival in belief.rivals}, rule)
    return found


def act(repo, model, rng, predicates):
    """Do one random thing to both the graph and the model."""
    claims = list(model.claims.values())
    active = [claim for claim in claims if claim.status == "active"]
    action = rng.choices(
        ["record", "alias", "unalias", "review", "prefer", "supersede", "retract", "revert"],
        [9, 3, 1, 5 * bool(claims), 1, 2 * bool(active), bool(active), bool(claims)],
    )[0]
    if action == "record":
        start, end = (YEARS.get(year) for year in rng.choice(PERIODS))
        fields = rng.choice([{}, {"confidence": rng.choice([0.2, 0.5, 0.8])}])
        triple = rng.choice(SUBJECTS), rng.choice(predicates), rng.choice(OBJECTS)
        said = say(*triple, fields=fields, valid_from=start, valid_to=end)
        repo.record(said, by(rng.choice(SOURCES), extractor=rng.choice(EXTRACTORS)))
    elif action == "alias":
        name, target = rng.sample(rng.choice([SUBJECTS, OBJECTS]), 2)
        source = rng.choice([None, None, None, *SOURCES])
        way = [target]
        while (way[-1], None) in model.aliases:
            way.append(model.aliases[way[-1], None])
        if source is None and name in way:
            with pytest.raises(Conflict, match="cycle"):
                beliefs.add_alias(repo, name, target)
        elif source and not list(repo.now().sources(name=source)):
            with pytest.raises(NotFound, match="no source"):
                beliefs.add_alias(repo, name, target, source=source)
        else:
            beliefs.add_alias(repo, name, target, source=source)
            model.aliases[name, source] = target
    elif action == "unalias" and model.aliases:
        name, source = rng.choice(list(model.aliases))
        beliefs.remove_alias(repo, name, source=source)
        del model.aliases[name, source]
    elif action == "review":
        claim, verdict = rng.choice(claims), rng.choice(["wrong", "wrong", "right", "unsure"])
        wide = rng.random() < 0.3
        given = review(repo, claim.id, verdict=verdict, reviewer="r", any_source=wide)
        model.verdicts.append(Verdict(claim, verdict, wide, given.commit, dict(model.aliases)))
    elif action == "prefer":
        key = rng.choice([None, "one"]), rng.choice(["source", "extractor"])
        model.orders[key] = rng.sample(
            SOURCES if key[1] == "source" else EXTRACTORS, rng.randint(0, 2)
        )
        if model.orders[key]:
            beliefs.prefer(repo, predicate=key[0], **{f"{key[1]}s": model.orders[key]})
        else:
            with suppress(NotFound):
                beliefs.withdraw_preference(repo, key[1], key[0])
    elif action in ("supersede", "retract"):
        old, wrong = rng.choice(active), rng.random() < 0.4
        receipt = by(old.provenance.source, extractor=old.provenance.extractor, agent="r")
        if action == "retract":
            with repo.transaction(receipt) as transaction:
                transaction.retract(old.id, wrong=wrong)
        else:
            said = old.statement.model_copy(update={"object": rng.choice(OBJECTS)})
            wrong = wrong and said.object != old.object
            with repo.transaction(receipt) as transaction:
                new = transaction.supersede(old.id, said, wrong=wrong)
            if said.object != old.object:
                model.corrections[new.id] = transaction.commit
        commit = transaction.commit
        model.ended_by_name.add(old.id)
        if wrong:
            model.verdicts.append(Verdict(old, "wrong", False, commit, dict(model.aliases)))
    elif action == "revert":
        with suppress(Conflict):
            repo.revert(rng.choice(claims).id, by())
        still = {claim.id for claim in repo.now().claims()}
        model.ended_by_name.update({claim.id for claim in active} - still)
    model.claims = {claim.id: claim for claim in repo.now().claims(status=None)}


def by_topic(snapshot):
    found = {}
    for belief in beliefs.beliefs(snapshot):
        found.setdefault((belief.subject, belief.predicate), []).append(belief)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("QUOTH_TEST_SEEDS", 4))))
def test_beliefs_follow_the_rules_at_every_commit(repo, seed):
    rng, model, past = random.Random(seed), Model(), []
    predicates = [["one"], ["one", "many"], ["one", "latest"], ["one", "latest", "many"]][seed % 4]
    repo.define(SCHEMA)
    for _ in range(45):
        act(repo, model, rng, predicates)
        now, at = repo.now(), rng.choice(list(YEARS.values()))
        assert believed(now, at) == model.believed(at)
        wrong = {id for id, c in model.claims.items() if model.verdict(c).verdict == "wrong"}
        assert {c.id for c in beliefs.marked(now).claims(status=None) if c.judged_wrong} == wrong
        past.append((now, by_topic(now)))

    active = {id for id, claim in model.claims.items() if claim.status == "active"}
    assert {claim.id for claim in beliefs.judged_wrong(now)} == wrong & active
    everything = list(beliefs.beliefs(now))
    for name in SUBJECTS:
        own = [each for each in everything if each.subject == beliefs.canonical(now, name)]
        assert list(beliefs.beliefs(now, subject=name)) == own
    for name in OBJECTS:
        pointing = [each for each in everything if each.object == beliefs.canonical(now, name)]
        assert list(beliefs.incoming(now, name)) == pointing
        assert list(beliefs.beliefs(now, object=name)) == pointing
    held = {id for belief in everything for id in belief.claims}
    assert {id for id in active if beliefs.assess(now, id).believed} == held

    pairs = [*pairwise(past), *(rng.sample(past, 2) for _ in range(5))]
    for (start, before), (end, after) in pairs:
        differing = {key for key in {*before, *after} if before.get(key) != after.get(key)}
        assert differing <= set(touched(start, end))
    for snapshot, then in rng.sample(past, 5):
        assert by_topic(repo.as_of(snapshot.commit)) == then
