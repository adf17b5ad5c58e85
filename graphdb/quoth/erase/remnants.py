"""What an erasure leaves that may still tell of what it took."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from quoth.erase.drafts import Cut
from quoth.erase.likeness import Likeness
from quoth.erase.targets import Target
from quoth.ledger import PAGE, PlannedChange, Reader, retrying, source_id
from quoth.model.base import Frozen
from quoth.model.limits import LISTED
from quoth.model.provenance import Source


class Remnant(Frozen):
    """A claim `derived` from an erased one, another `version` of one, or whatever shares its text.

    A `note` holds the inputs, outputs or error of a run that read an erased source. `name` is that
    run's id, or a source's name. `draft` is the draft that holds it, if the graph does not.
    """

    what: Literal["derived", "version", "claim", "source", "receipt", "run", "schema", "note"]
    id: str
    name: str | None = None
    draft: str | None = None


def remnants(
    reader: Reader, claims: list[str], target: Target, taken: Collection[str], cuts: Sequence[Cut]
) -> tuple[list[Remnant], int]:
    """The first remnants, and how many there are. Nothing in `taken` is one."""
    documents = [node["text"] for node in target.sources if "text" in node]
    likeness = Likeness(target.texts, documents + [text for cut in cuts for text in cut.texts])

    def rows() -> Iterator[tuple[str, ...]]:
        for start in range(0, len(claims), PAGE):
            yield from reader.stream("erase/linked", ids=claims[start : start + PAGE])
        if target.sources:
            yield from reader.stream("erase/readers", sources=target.source_ids)
        if target.texts:
            for what, id, name, *held in reader.stream("erase/shared", hints=likeness.hints()):
                if id not in taken and likeness.is_in(*held):
                    yield what, id, name

    def gather() -> tuple[list[Remnant], int]:
        listed: list[Remnant] = []
        seen = set()
        for what, id, name in rows():
            if id not in taken and id not in seen:
                seen.add(id)
                if len(listed) < LISTED:
                    listed.append(Remnant.model_validate({"what": what, "id": id, "name": name}))
        return listed, len(seen)

    listed, count = retrying(gather)
    for remnant in (each for cut in cuts if target.texts for each in _in_draft(cut, likeness)):
        count += 1
        if len(listed) < LISTED:
            listed.append(remnant)
    return listed, count


def _in_draft(cut: Cut, likeness: Likeness) -> Iterator[Remnant]:
    draft = cut.head.name
    for _, step in cut.rest():
        if isinstance(step, Source):
            if likeness.is_in([step.name, step.uri or "", step.text or ""], None):
                id = source_id(step.name, step.digest)
                yield Remnant(what="source", id=id, name=step.name, draft=draft)
        elif isinstance(step, PlannedChange):
            said = step.statement.content if step.statement else {}
            if likeness.is_in([], json.dumps(list(said.values()))):
                yield Remnant(what="claim", id=step.id, draft=draft)
            elif step.by.reason and likeness.is_in([step.by.reason], None):
                yield Remnant(what="receipt", id=step.id, draft=draft)
