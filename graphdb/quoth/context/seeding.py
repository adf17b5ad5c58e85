"""Every search that a context makes: for the names, claims and sources that hold some words."""

from collections.abc import Sequence

from quoth.beliefs.surroundings import Mention, Surroundings
from quoth.beliefs.verdicts import withdrawn_texts
from quoth.context import words
from quoth.context.words import Unmatched
from quoth.extras import require
from quoth.format.nodes import entity_key
from quoth.ledger import Snapshot, Writer, reader_of
from quoth.search import further, lucene, matching, spellings
from quoth.search.held import HeldIndex
from quoth.search.matching import COMMON, Filters, Match, Matches, Term

CLAIMS, SOURCES = 30, 10
"""How many of each a search gives."""

_NAME_TERMS = 50
"""The terms that names may take in one query. The question's own take no more."""


class Seeds:
    """Where a question touches a graph.

    `entities` are those that it names, each with the spelling that it used. `claims` and `sources`
    hold its words. `near_claims` and `near_sources` are near it in meaning, if that was asked for.
    """

    def __init__(self, snapshot: Snapshot, surroundings: Surroundings, question: str) -> None:
        self._reader, self._surroundings = reader_of(snapshot), surroundings
        self._question = question
        self._of_hubs: dict[tuple[str, ...], list[Mention]] = {}
        self._facts = Filters("claims", "fact", None, None)
        self._texts = Filters("sources", None, None, None)
        self._held = HeldIndex(self._reader)
        self._texts.leave_out([*self._held.replaced, *(it.id for it in withdrawn_texts(snapshot))])

        telling = words.telling(question)
        self.terms = self._counted(telling, lucene.Scope())
        self.unmatched = Unmatched.of(question, telling, self.terms)
        self.entities = self._named(spellings.runs(question))
        # Reading all that holds a common word is slow, and pointless if there is a better start.
        rare = [term for term in self.terms if term.matches < COMMON]
        terms = self.terms if rare or not self.entities else []
        found = self._by_terms(terms, self._facts, CLAIMS, rare)
        self.has_uses, self.warnings = found.used, tuple[str, ...]()
        self.claims = self._mentions(found.matches)
        self.entities |= self._named([end for each in self.claims for end in _ends(each)])
        self.sources = self._by_terms(terms, self._texts, SOURCES, rare).matches
        if not (self.entities or self.claims or self.sources):
            self._add_further_words()
        self.near_claims, self.near_sources = list[Mention](), list[Match]()

    def add_meaning(self, writer: Writer | None) -> None:
        """With a writer, the vectors that are missing are cached first."""
        require("hybrid", "The mode hybrid")
        from quoth.search import hybrid, models, vectors

        reader, embedder = self._reader, models.embedder()
        self.warnings += hybrid.prepare(writer, reader, embedder)
        near = vectors.nearest(reader, embedder, self._question, self._facts, CLAIMS // 3)
        self.near_claims = self._mentions(near)
        self.near_sources = vectors.nearest(reader, embedder, self._question, self._texts, SOURCES)

    def of_hub(self, names: Sequence[str]) -> list[Mention]:
        """The claims that hold both a hub's name and a word of the question that is rare there."""
        if tuple(names) not in self._of_hubs:
            named = [Term(name, COMMON) for name in lucene.sought_whole(names, _NAME_TERMS)]
            own = {stem for name in names for stem in words.stems(name)}
            others = [term.text for term in self._terms(self.unmatched.lacking(own)) if named]
            terms = self._counted(others, self._facts.scope, named)
            few = [term for term in terms if term.matches < COMMON]
            found = self._by_terms(few, self._facts, CLAIMS, named) if few else None
            self._of_hubs[tuple(names)] = self._mentions(found.matches if found else [])
        return self._of_hubs[tuple(names)]

    def sources_naming(
        self, names: Sequence[str], unmatched: Unmatched
    ) -> tuple[list[Term], list[Match]]:
        """The names that are not common, and the sources that best fit them and the other words."""
        phrases = lucene.sought_whole(names, _NAME_TERMS)
        named = [t for t in self._counted(phrases, lucene.SOURCES) if t.matches < COMMON]
        if not named:
            return [], []
        terms = [*named, *self._terms(unmatched)]
        return named, self._by_terms(terms, self._texts, 2 * SOURCES, named).matches

    def current(self, sources: Sequence[str]) -> list[str]:
        """Those of these versions of sources that have a text which may be shown."""
        rows = [{"id": id} for id in dict.fromkeys(sources)]
        if not rows:
            return []
        asked = {"rows": rows, "window": len(rows)}
        found = matching.filtered(self._reader, "search/given", self._texts, len(rows), **asked)
        held = (each.id for each in self._held.passing(self._texts) if each.id in sources)
        return [*(each.id for each in found.matches), *held]

    def _counted(
        self, sought: Sequence[str], scope: lucene.Scope, among: Sequence[Term] = ()
    ) -> list[Term]:
        return self._held.counted(
            sought, matching.counted(self._reader, sought, scope, among), among
        )

    def _by_terms(
        self, terms: Sequence[Term], filters: Filters, limit: int, among: Sequence[Term]
    ) -> Matches:
        found = matching.by_terms(self._reader, terms, filters, limit, among)
        own = self._held.by_terms(terms, filters, limit, among)
        return found._replace(matches=self._held.merged(own, found.matches))

    def _terms(self, unmatched: Unmatched) -> list[Term]:
        left = unmatched.weights.keys()
        return [term for term in self.terms if left >= set(words.stems(term.text))]

    def _mentions(self, matches: Sequence[Match]) -> list[Mention]:
        return self._surroundings.mentions([each.id for each in matches])

    def _named(self, candidates: Sequence[str]) -> dict[str, str]:
        """The entities among some names whose words are all in the question."""
        asked = set(lucene.terms(self._question))
        names = [
            name
            for name in dict.fromkeys(candidates)
            if (own := lucene.terms(name)) and asked.issuperset(own)
            if self.unmatched.gain(name=name)
        ]
        if not names:
            return {}
        keys = [entity_key(self._reader.graph, name) for name in names]
        (row,) = self._reader.rows("context/entities", keys=keys)
        aliases = self._surroundings.gatherer.families(names)
        known = {*row["names"], *aliases.joined()}
        if held := self._reader.held:
            known.update(each.pair[0] for each in held.claims("subject", names))
            known.update(each.content["object"] for each in held.claims("object", names))
        # Where two spellings of one entity are there, the longer is kept.
        found = sorted((name for name in names if name in known), key=len)
        return {each: name for name in found for each in aliases.meanings(name).values()}

    def _add_further_words(self) -> None:
        """Parts of joined words, and words in other fields, cost more to seek."""
        question = " ".join(words.telling(self._question))
        claims, self.warnings = further.find(None, self._reader, question, self._facts, CLAIMS)
        self.claims = self._mentions(claims)
        self.sources, _ = further.find(None, self._reader, question, self._texts, SOURCES)


def _ends(mention: Mention) -> list[str]:
    return (
        [mention.subject, mention.object]
        if mention.is_link and mention.object
        else [mention.subject]
    )
