"""Likely aliases: names that look alike, weighed by what the graph says of each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain, islice

from quoth.beliefs.alias_commits import change_aliases
from quoth.beliefs.aliasing import distinctions, read_aliases
from quoth.beliefs.deciding import is_name, receipt
from quoth.beliefs.gathering import Gatherer
from quoth.beliefs.names import Names
from quoth.beliefs.overlay import records_of
from quoth.beliefs.values import Alias, Suggestion
from quoth.format.encoding import shown
from quoth.format.nodes import entity_key
from quoth.forwarding import forwarded
from quoth.ledger import PAGE, Reader, Repository, Snapshot, reader_of
from quoth.model.errors import InvalidInput
from quoth.model.limits import not_negative
from quoth.model.statement import IS_A

MIN_SCORE = 0.5
"""Pairs that score less are not suggested, unless a lower score is asked for."""

_LOWEST = 0.3
_WEIGHED = 2_000
"""At least so many of the best pairs by name are looked up in the graph."""

_CLAIMS_AN_ENTITY = 200
_SAME_TYPE, _SAME_NEIGHBOURS, _OTHER_TYPE, _LINKED = 0.1, 0.4, 0.6, 0.7

_TwoNames = tuple[str, str]


@forwarded
def suggest_aliases(
    snapshot: Snapshot, *, limit: int | None = 100, min_score: float = MIN_SCORE
) -> list[Suggestion]:
    """Pairs of names that may mean one thing, best first. It writes nothing.

    Names that an alias joins already are left out, and so are those that `distinguish` parted.
    """
    return _Suggester(snapshot).suggest(limit, min_score)


@forwarded
def apply_suggestions(
    repo: Repository, min_score: float, *, agent: str | None = None, reason: str | None = None
) -> list[Alias]:
    """Add an alias for every suggestion that scores at least so much, all in one run.

    No two names that were said to be different are joined, not even through a third.
    """
    suggester = _Suggester(repo.now())
    merges = suggester.merges(suggester.suggest(None, min_score))
    by = receipt(repo, "alias", agent, reason or f"suggested, with a score of {min_score} or more")
    added: list[Alias] = []
    while some := [(name, target, None) for name, target in islice(merges, 5 * PAGE)]:
        added += read_aliases(repo, change_aliases(repo, some, by))
    return added


@dataclass
class _Profile:
    """What an entity's oldest active claims say of it. A link is a direction, predicate and end."""

    claims: int = 0
    types: set[str] = field(default_factory=set)
    links: set[tuple[bool, str, object]] = field(default_factory=set)


class _Suggester:
    def __init__(self, snapshot: Snapshot) -> None:
        self.reader: Reader = reader_of(snapshot)
        links = Gatherer(self.reader).all_links()
        self.names = names = Names(snapshot.commit, links)
        standing = [link for link in links if link.until is None]
        self.chosen = {link.canonical for link in standing}
        # An alias for one source says that, elsewhere, its two names are different.
        parted = [each.names for each in distinctions(snapshot)]
        parted += [(link.name, link.canonical) for link in standing if link.source]
        self.parted = {_pair(names.canonical(a), names.canonical(b)) for a, b in parted}
        self.claims: dict[str, int] = {}

    def suggest(self, limit: int | None, min_score: float) -> list[Suggestion]:
        if not _LOWEST <= min_score <= 1:
            raise InvalidInput(f"The lowest score must be between {_LOWEST} and 1.")
        not_negative(limit=limit)
        alike = self._alike(None if limit is None else max(_WEIGHED, 2 * limit), min_score)
        found: list[Suggestion] = []
        while page := list(islice(alike, PAGE)):
            profiles = self._profiles({name for pair, _ in page for name in pair})
            weighed = (self._weighed(pair, *match, profiles) for pair, match in page)
            found += [each for each in weighed if each.score >= min_score]
        return sorted(found, key=lambda each: (-each.score, each.names))[:limit]

    def merges(self, suggestions: list[Suggestion]) -> Iterator[_TwoNames]:
        """Join the names into groups, best pair first, and point each name at its group's best."""
        groups = {name: [name] for each in suggestions for name in each.names}
        different = defaultdict(list)
        for a, b in self.parted:
            different[a].append(b)
            different[b].append(a)
        for each in suggestions:
            small, large = sorted((groups[name] for name in each.names), key=len)
            barred = (groups.get(other) is large for name in small for other in different[name])
            if small is not large and not any(barred):
                large += small
                groups.update(dict.fromkeys(small, large))
        for group in {id(group): group for group in groups.values()}.values():
            best = max(group, key=self._fitness)
            yield from ((name, best) for name in group if name != best)

    def _alike(
        self, most: int | None, min_score: float
    ) -> Iterator[tuple[_TwoNames, tuple[float, str]]]:
        """The best pairs of canonical names, judged by any of their spellings."""
        # Only suggestions need the matching library, and every command imports this package.
        from quoth.beliefs.matching import matches

        lift = _SAME_TYPE + _SAME_NEIGHBOURS
        # A name that is not one line, or is very long, cannot be given an alias.
        every = dict.fromkeys(chain(self._in_use(), sorted(self.chosen)))
        spellings = [name for name in every if is_name(name)]
        meant = [self.names.canonical(name) for name in spellings]
        best: dict[_TwoNames, tuple[float, str]] = {}
        floor = 0.0
        for match in matches(spellings, max(_LOWEST, (min_score - lift) / (1 - lift))):
            pair = _pair(meant[match.first], meant[match.second])
            if match.score < floor or pair[0] == pair[1] or pair in self.parted:
                continue
            best[pair] = max((match.score, match.why), best.get(pair, (0, "")))
            if most and len(best) > 4 * most:
                best = dict(nlargest(most, best.items(), key=_by_score))
                floor = min(score for score, _ in best.values())
        return iter(sorted(best.items(), key=_by_score, reverse=True)[:most])

    def _in_use(self) -> Iterator[str]:
        spellings = records_of(self.reader).entity_names()
        while page := list(islice(spellings, 4 * PAGE)):
            yield from self.reader.rows("beliefs/in_use", keys=self._keys(page))[0]["names"]

    def _profiles(self, entities: set[str]) -> dict[str, _Profile]:
        names, profiles = self.names, {name: _Profile() for name in entities}
        keys = self._keys({each for name in entities for each in names.spellings(name)})
        for row in self.reader.rows("beliefs/profiles", keys=keys, limit=_CLAIMS_AN_ENTITY):
            # A spelling may mean this entity in one source only, and another in general.
            if profile := profiles.get(names.canonical(row["name"])):
                profile.claims += row["claims"]
                for outgoing, predicate, other in row["links"]:
                    end = names.canonical(other) if isinstance(other, str) else other
                    if outgoing and predicate == IS_A:
                        profile.types.add(str(end))
                    else:
                        profile.links.add((outgoing, predicate, end))
        self.claims.update({name: profile.claims for name, profile in profiles.items()})
        return profiles

    def _weighed(
        self, pair: _TwoNames, score: float, why: str, profiles: dict[str, _Profile]
    ) -> Suggestion:
        name, canonical = sorted(pair, key=self._fitness)
        a, b, evidence, lift = profiles[name], profiles[canonical], [why], 0.0
        if types := a.types & b.types:
            lift += _SAME_TYPE
            evidence.append(f"Both are of the type {shown(min(types))}.")
        if shared := a.links & b.links:
            lift += _SAME_NEIGHBOURS * len(shared) / (len(a.links | b.links) + 1)
            outgoing, predicate, end = min(shared, key=repr)
            example = f"{predicate} {shown(end)}" if outgoing else f"{shown(end)} {predicate}"
            evidence.append(f"They share {len(shared)} of their links, such as: {example}.")
        score += (1 - score) * lift
        if a.types and b.types and not types:
            score *= _OTHER_TYPE
            evidence.append(
                f"But their types differ: {shown(min(a.types))} and {shown(min(b.types))}."
            )
        if between := [predicate for _, predicate, end in a.links if end == canonical]:
            score *= _LINKED
            evidence.append(f"But a claim links the two, by {shown(min(between))}.")
        return Suggestion(names=(name, canonical), score=round(score, 4), evidence=tuple(evidence))

    def _fitness(self, name: str) -> tuple[object, ...]:
        """The fitter name is kept: one chosen before, a tidy one, and the one that is used more."""
        tidy = name == " ".join(name.split())
        return (name in self.chosen, tidy, self.claims[name], not name.islower(), -len(name), name)

    def _keys(self, names: Iterable[str]) -> list[str]:
        return [entity_key(self.reader.graph, name) for name in names]


def _pair(a: str, b: str) -> _TwoNames:
    return (a, b) if a <= b else (b, a)


def _by_score(item: tuple[_TwoNames, tuple[float, str]]) -> tuple[float, _TwoNames]:
    return item[1][0], item[0]
