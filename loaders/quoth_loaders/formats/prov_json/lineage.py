"""What each entity of a PROV document was made from, and by which activity."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from quoth.model import limits
from quoth_loaders.formats.prov_json.document import Document, Id

LINKS = 5_000_000
"""Links in one document. An activity makes one for each pair of an input and an output."""


class Origin(NamedTuple):
    entity: Id
    activity: Id | None
    rule: str | None
    inputs: list[Id]


class Lineage:
    """Stated derivations come first. An entity with none derives from what its makers used.

    `parents` holds each activity's starter. `circular` counts the links that `origins` left out.
    """

    def __init__(self, document: Document) -> None:
        self.circular = 0
        self._stated: dict[Id, set[Id]] = defaultdict(set)
        self._makers: dict[Id, set[Id]] = defaultdict(set)
        self._used: dict[Id, set[Id]] = defaultdict(set)
        self.entities = set(document.elements["entity"])
        self.activities = set(document.elements["activity"])
        for entity, earlier, relation in document.pairs("wasDerivedFrom"):
            self._stated[entity].add(earlier)
            self.entities.update((entity, earlier))
            if activity := relation.rest.get("prov:activity"):
                self._makers[entity].add(activity)
        for entity, activity, _ in document.pairs("wasGeneratedBy"):
            self._makers[entity].add(activity)
        for activity, entity, _ in document.pairs("used"):
            self._used[activity].add(entity)
        self.entities.update(self._makers, *self._used.values())
        self.activities.update(self._used, *self._makers.values())
        self.parents: dict[Id, Id] = {}
        # cwltool has its engine, an agent, start a workflow. Only an activity is a parent.
        agents = document.elements["agent"].keys() - self.activities
        for relation in document.relations.get("wasStartedBy", ()):
            child, starter = relation.subject, relation.rest.get("prov:starter")
            if child and starter and child != starter and agents.isdisjoint((child, starter)):
                self.parents[child] = min(starter, self.parents.get(child, starter))
                self.activities.update((child, starter))
        links = sum(
            len(self._used.get(activity, ()))
            for entity, makers in self._makers.items()
            if entity not in self._stated
            for activity in makers
        )
        limits.check("The document", links, LINKS, "links from outputs to inputs")

    def origins(self) -> Iterator[Origin]:
        """Each entity after its inputs. A link that would close a circle is left out."""
        done: set[Id] = set()
        for start in sorted(self.entities):
            if start in done:
                continue
            path = {start: iter(self._inputs(start))}
            while path:
                entity = next(reversed(path))
                earlier = next(path[entity], None)
                if earlier is None:
                    del path[entity]
                    yield self._origin(entity, done)
                    done.add(entity)
                elif earlier in path:
                    self.circular += 1
                elif earlier not in done:
                    path[earlier] = iter(self._inputs(earlier))

    def _inputs(self, entity: Id) -> list[Id]:
        if entity in self._stated:
            return sorted(self._stated[entity])
        makers = self._makers.get(entity, ())
        return sorted({used for maker in makers for used in self._used.get(maker, ())} - {entity})

    def _origin(self, entity: Id, done: set[Id]) -> Origin:
        makers = self._makers.get(entity, set())
        # A workflow reports its steps' outputs as its own too. The step is the better answer.
        steps = makers - {self.parents.get(maker) for maker in makers}
        inputs = [earlier for earlier in self._inputs(entity) if earlier in done]
        rule = "prov:wasDerivedFrom" if entity in self._stated else "prov:used"
        return Origin(entity, min(steps or makers, default=None), rule if inputs else None, inputs)
