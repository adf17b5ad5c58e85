"""Nodes and relationships that another library took from text, written as claims. Not public."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any

from quoth.adapters.elements import Link, Thing
from quoth.adapters.losses import ChunkText, loss
from quoth.format.encoding import digest, shown
from quoth.ledger import Allowance, Repository, enclosing
from quoth.model.errors import EditInPlace, InvalidInput, MissingReceipt
from quoth.model.load import Item, Rejected, Report, Row
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import ANY, Predicate, Schema
from quoth.model.statement import IS_A, Statement

_INFERRED = "inferred/property-graph/"
_BETWEEN_PASSAGES = "\n\n"
_NOT_WHOLE = (
    "The model's answer may have been refused or cut short: {}. The document keeps its claims. "
    'Read it again or, if this reading is right, give max_retract="100%".'
)


@dataclass
class Passage:
    """One chunk of a `document`, and what was found in it. Its origin may be unknown."""

    document: str | None
    text: str | None
    things: list[Thing] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def write(
    repo: Repository,
    passages: list[Passage],
    provenance: Provenance | None,
    *,
    library: str,
    complete: bool,
    max_retract: int | str | None = None,
) -> Report:
    """Load the passages. Those of one document, in order, make up one version of one source.

    What `provenance` leaves out is filled in: the `library` is the extractor, the schema is
    inferred, and outside any run the load has one of its own. If the load is `complete`, a document
    whose reading looks refused or cut short is rejected whole, and keeps its claims.
    """
    given = provenance or Provenance()
    documents: dict[str | None, list[Passage]] = defaultdict(list)
    for passage in passages:
        documents[_document(passage, given)].append(passage)
    schema = _schema(repo, given.schema_version, passages)
    extractor = given.extractor or library
    filled = {"schema_version": schema.version, "extractor": extractor}
    items = {name: list(_items(name, its, schema)) for name, its in documents.items()}
    allowance = None if max_retract is None else Allowance.parse(max_retract)
    failures, now = [], repo.now()
    for name, its in documents.items():
        if not complete or name is None:
            continue
        earlier = list(now.claims(source=name, extractor=extractor))
        statements = [item.statement for item in items[name] if isinstance(item, Row)]
        chunks = [ChunkText(each.text or "", not (each.things or each.links)) for each in its]
        if cause := loss(now, earlier, statements, chunks, schema, allowance):
            failures.append(Rejected(where=name, message=_NOT_WHOLE.format(cause)))
            del items[name]
    # Completeness would cover the default source too, even if no passage fell to it.
    source = given.source if None in documents else None
    with nullcontext() if given.run or enclosing(repo.graph) else repo.run(name=library):
        report = repo.record_many(
            (item for its in items.values() for item in its),
            Provenance(**{**dict(given), **filled, "source": source}),
            complete=complete,
            # Each document has been checked for losses already.
            max_retract=max_retract if None in documents else "100%",
            skip_bad=True,
        )
    if report.rejected:
        first = report.rejections[0]
        warnings.warn(
            f"quoth rejected {report.rejected:,} of the statements. The first is from "
            f"{first.where}: {first.message}",
            stacklevel=3,
        )
    for failure in failures:
        warnings.warn(f"{failure.where}: {failure.message}", stacklevel=3)
    rejections = (*failures, *report.rejections)
    return report.model_copy(
        update={"rejected": report.rejected + len(failures), "rejections": rejections}
    )


def _document(passage: Passage, given: Provenance) -> str | None:
    """The name of a passage's source, or None for the default source just as it was given."""
    default = given.source.name if isinstance(given.source, Source) else given.source
    if name := passage.document or (default if passage.text else None):
        return " ".join(name.split())
    if passage.text:
        return f"text-{digest(passage.text)[:12]}"
    if default is None:
        raise MissingReceipt(
            "These nodes and relationships do not say which text they came from. Name a source "
            "for them, with provenance=Provenance(source=...). Nothing was written."
        )
    return None


def _schema(repo: Repository, version: str | None, passages: list[Passage]) -> Schema:
    """The user's schema, or else the last inferred one, followed by another if it must grow."""
    properties = {key for each in passages for thing in each.things for key in thing.properties}
    while True:
        schemas = repo.now().schemas()
        if version is not None:
            # The load says so if it is not defined.
            unknown = Schema(version=version, predicates={})
            return next((each for each in schemas if each.version == version), unknown)
        inferred = [each for each in schemas if each.version.startswith(_INFERRED)]
        last = inferred[-1] if inferred else None
        predicates = last.predicates if last else _first_predicates()
        new = sorted(key for key in properties - predicates.keys() if key.strip())
        if last and not new:
            return last
        grown = Schema(
            version=f"{_INFERRED}{len(inferred) + 1}",
            follows=last.version if last else None,
            description="Inferred: relationships of any type, and the nodes' properties so far.",
            predicates=predicates | dict.fromkeys(new, Predicate(cardinality="one", object={})),
        )
        # If another writer has just taken this version, follow that one.
        with suppress(EditInPlace):
            return repo.define(grown)
        if len(repo.now().schemas()) == len(schemas):
            raise InvalidInput(f"Schema {grown.version} is taken. Give a schema version of yours.")


def _first_predicates() -> dict[str, Predicate]:
    return {IS_A: Predicate(object={"type": "string"}), ANY: Predicate(fields={ANY: {}})}


def _items(name: str | None, passages: list[Passage], schema: Schema) -> Iterator[Item]:
    """Each thing that a document says, once, with the span of the first passage that says it."""
    text = _BETWEEN_PASSAGES.join(passage.text or "" for passage in passages)
    receipt, where = None, name or "the graph"
    if name is not None:
        yield (source := Source(name=name, text=text if text.strip() else None))
        receipt = Provenance(source=source)
    said: dict[tuple[str, ...], Any] = {}
    start = 0
    for passage in passages:
        end = start + len(passage.text or "")
        span = (start, end) if passage.text and len(passages) > 1 else None
        start = end + len(_BETWEEN_PASSAGES)
        yield from (Rejected(where=where, message=fault) for fault in passage.faults)
        for subject, predicate, object, fields in _sayings(passage, schema):
            about = {"subject": subject or None, "predicate": predicate or None}
            declared = schema.predicate(predicate)
            single = declared is not None and declared.cardinality != "many"
            slot = (subject, predicate) if single else (subject, predicate, repr((object, fields)))
            try:
                if fields is not None and declared and declared.object != "entity":
                    raise InvalidInput(f"{shown(predicate)} holds values, not relationships.")
                if slot not in said:
                    said[slot] = object
                    parts = {"object": object, "fields": fields or {}, "span": span}
                    yield Row(
                        Statement(subject=subject, predicate=predicate, **parts), receipt, where
                    )
                elif single and said[slot] != object:
                    raise InvalidInput(
                        f"{shown(subject)} {shown(predicate)} takes one value, so only the first "
                        "in the document was kept."
                    )
            except InvalidInput as error:
                yield Rejected(where=where, message=str(error), code=error.code, **about)


def _sayings(
    passage: Passage, schema: Schema
) -> Iterator[tuple[str, str, Any, dict[str, Any] | None]]:
    """Subjects, predicates and objects. Only a relationship has fields."""
    for thing in passage.things:
        labelled = thing if schema.predicate(IS_A) else thing._replace(labels=())
        for predicate, object in labelled.sayings():
            yield thing.name.strip(), predicate, object, None
    for link in passage.links:
        yield link.start.strip(), link.type, link.end.strip(), link.fields
