"""Steps as JSON documents. Drafts are stored so: a later release must still read these.

A receipt names its schema and its source's version. A definition or a text is a step of its own.
"""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache

from quoth.format import slots
from quoth.format.encoding import Document, digest, present
from quoth.format.ids import ID_DIGITS
from quoth.format.rules import Rules, stored
from quoth.ledger.plan.encoding import SETTLED, Attribution, Encoded
from quoth.ledger.plan.planned import UNWRITTEN_SOURCE, PlannedChange, Step, Topics, WholeReading
from quoth.model.provenance import Source
from quoth.model.run import Run

Versions = Callable[[Source], str]
"""Gives the digest of the version that a source means."""


def source_id(name: str, version: str | None) -> str:
    """What stands for the id of a source's version until that is written."""
    return UNWRITTEN_SOURCE + digest(f"{name}\n{version or ''}")[:ID_DIGITS]


def page_of(
    steps: Sequence[Step], known: set[str], version_of: Versions = lambda it: it.digest or ""
) -> list[Document]:
    """Steps as documents, led by the schemas that they use. Those are added to the `known` ones."""
    defined = [step for step in steps if isinstance(step, Rules)]
    used = dict.fromkeys(step.by.rules for step in steps if isinstance(step, PlannedChange))
    schemas = {rules.version: rules for rules in (*defined, *used) if rules.version not in known}
    known.update(schemas)
    others = (step for step in steps if not isinstance(step, Rules))
    return [_document(step, version_of) for step in (*schemas.values(), *others)]


def _document(step: Step, version_of: Versions) -> Document:
    if isinstance(step, PlannedChange):
        return _change(step, version_of)
    if isinstance(step, Rules):
        return {"schema": step.definition}
    if isinstance(step, Source):
        return {"source": step.model_dump(exclude_none=True), "version": version_of(step)}
    if isinstance(step, Run):
        return {"run": step.id, "parent": step.parent}
    return {"read": list(step)}


def _change(change: PlannedChange, version_of: Versions) -> Document:
    by, statement, topics = change.by, change.statement, change.topics
    source = by.source.name, version_of(by.source)
    document = present(
        by=[*source, by.run, by.rules.version, by.agent, by.extractor, by.reason],
        ends=list(change.ends),
        by_name=change.by_name,
        restores=change.restores,
        row=change.row or None,
        apart=change.apart,
        left_out=change.left_out,
        cited=change.cited,
    )
    if statement:
        match = statement.quote_match and statement.quote_match[1]
        claim = statement.id, statement.kind, statement.text, statement.slot, statement.single
        document["claim"] = [*claim, statement.inputs, match, change.expected]
    if topics:
        sources = [[source.name, version_of(source)] for source in topics.sources]
        document["topics"] = [topics.mode, topics.claims, topics.runs, sources]
    return document


class Decoder:
    """Turns documents back into steps. `rules` must hold the schemas that they name."""

    def __init__(self) -> None:
        self.rules: dict[str, Rules] = {}
        # Planning tells receipts apart by identity, so equal ones should be one object.
        self._receipt = lru_cache(maxsize=256)(self._new_receipt)

    def step(self, document: Document) -> Step:
        if "by" in document:
            return self.change(document)
        if "schema" in document:
            return stored(document["schema"])
        if "source" in document:
            return Source(**{"digest": "", **document["source"]})
        if "run" in document:
            return Run(id=document["run"], parent=document["parent"])
        return WholeReading(*document["read"])

    def change(self, document: Document) -> PlannedChange:
        by, get = self._receipt(*document["by"]), document.get
        change = PlannedChange(by, None, get("ends", ()), get("by_name", False), get("restores"))
        change.row, change.apart = get("row", 0), get("apart", False)
        change.left_out, change.cited = get("left_out", False), get("cited")
        if claim := get("claim"):
            id, kind, text, slot, single, inputs, match, change.expected = claim
            content, fingerprint = json.loads(text), slots.fingerprint(text)
            change.statement = Encoded(
                id, by, kind, content, text, slot, fingerprint, single, tuple(inputs)
            )
            change.statement.quote_match = match and (SETTLED, match)
        if topics := get("topics"):
            *links, sources = topics
            versions = [Source(name=name, digest=digest) for name, digest in sources]
            change.topics = Topics._make([*links, versions])
        return change

    def _new_receipt(
        self, name: str, digest: str, run: str, schema: str, *rest: str
    ) -> Attribution:
        return Attribution(Source(name=name, digest=digest), run, self.rules[schema], *rest)
