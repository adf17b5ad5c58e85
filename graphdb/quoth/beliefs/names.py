"""Which name each spelling stands for, at any commit."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple


class AliasLink(NamedTuple):
    """An alias that held from the commit `since` until, but not at, the commit `until`."""

    name: str
    canonical: str
    source: str | None
    since: int
    until: int | None
    id: str = ""

    def holds(self, commit: int) -> bool:
        return self.since <= commit and (self.until is None or commit < self.until)


class Names:
    """Aliases, withdrawn ones too, up to `commit`. A name with none stands for itself.

    A *family* is the spellings that aliases have ever joined, directly or through others.
    """

    def __init__(self, commit: int, links: Iterable[AliasLink] = ()) -> None:
        self.commit = commit
        self._links: dict[str, dict[AliasLink, None]] = defaultdict(dict)
        self._families: dict[str, list[str]] = {}
        self.add(links)

    def add(self, links: Iterable[AliasLink]) -> None:
        for link in links:
            self._links[link.name][link] = None
            ends = (self._families.setdefault(end, [end]) for end in (link.name, link.canonical))
            small, large = sorted(ends, key=len)
            if small is not large:
                large += small
                self._families.update(dict.fromkeys(small, large))

    def without(self, ids: Container[str]) -> "Names":
        """The names as they would be, had these aliases never been recorded."""
        links = (link for some in self._links.values() for link in some)
        return Names(self.commit, (link for link in links if link.id not in ids))

    def canonical(self, name: str, source: str | None = None, at: int | None = None) -> str:
        """What a source means by a name, now or `at` an earlier commit."""
        if name not in self._links:
            return name
        commit = self.commit if at is None else at
        if source is not None and (limited := self.link(name, source, commit)):
            name = limited.canonical
        passed = {name: None}
        while link := self.link(name, None, commit):
            name = link.canonical
            if name in passed:
                # Writers refuse a cycle, but one written behind their back must not hang a read.
                chain = list(passed)
                return min(chain[chain.index(name) :])
            passed[name] = None
        return name

    def link(self, name: str, source: str | None, at: int) -> AliasLink | None:
        """The alias of a name that holds at a commit: for one source or, with none, for all."""
        for link in self._links.get(name, ()):
            if link.source == source and link.holds(at):
                return link
        return None

    def meanings(self, name: str, at: int | None = None) -> dict[str | None, str]:
        """What a name means in general, under the key None, and in each source that has its own."""
        sources = {None, *(link.source for link in self._links.get(name, ()))}
        return {source: self.canonical(name, source, at) for source in sources}

    def family(self, name: str) -> list[str]:
        """The spellings of a name's family. The first stands for the family."""
        return self._families.get(name) or [name]

    def spellings(self, canonical: str) -> list[str]:
        """The spellings that now mean this canonical name, in some source or in all."""
        family = self.family(canonical)
        return sorted(name for name in family if canonical in self.meanings(name).values())

    def uses(self, canonical: str) -> list[list[object]]:
        """Each spelling of a canonical name, as `cypher/parts/spelled.cypher` takes it."""
        found: list[list[object]] = []
        for name in self.spellings(canonical):
            meant = {source: each == canonical for source, each in self.meanings(name).items()}
            found.append(
                [name, meant[None], [each for each in meant if meant[each] != meant[None]]]
            )
        return found

    def joined(self) -> Iterable[str]:
        """Every spelling that an alias has ever named."""
        return self._families.keys()
