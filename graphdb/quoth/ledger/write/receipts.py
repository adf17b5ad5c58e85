"""Completes a receipt from its surroundings, or refuses it."""

from collections.abc import Sequence

from quoth.format.built_in import built_in
from quoth.format.rules import Rules
from quoth.ledger.plan.catalog import Catalog
from quoth.ledger.plan.encoding import Attribution
from quoth.ledger.write.context import enclosing
from quoth.ledger.write.dropping import refuse_silent_drops
from quoth.ledger.write.writer import Writer
from quoth.model.base import expect
from quoth.model.errors import InvalidInput, MissingReceipt, NotFound
from quoth.model.provenance import Provenance, Receipt, Source
from quoth.model.schema import BUILT_IN, SCRATCH_SCHEMA, Schema, expanded

SCRATCH = "scratch."
"""In a graph whose name begins so, writes need no receipt."""


def users_rules(schema: Schema, writer: Writer, defining: Sequence[Rules] = ()) -> Rules:
    """The rules of a schema that a user wants to define, after those in `defining`."""
    expect(schema, Schema, "a Schema")
    if schema.version.startswith(BUILT_IN):
        raise InvalidInput(f'Schema versions that begin with "{BUILT_IN}" are quoth\'s own.')
    if not (schema.extends or schema.follows):
        return Rules.of(schema)
    catalog = writer.catalog(fresh=True).with_rules(defining)
    if schema.extends:
        known = {rules.version: rules for rules in catalog.own()}
        if schema.extends not in known:
            raise NotFound(
                f"Schema {schema.version} extends {schema.extends}, which is not defined in graph "
                f"{writer.graph}. Define that first."
            )
        schema = expanded(schema, known[schema.extends].schema)
    rules = Rules.of(schema)
    refuse_silent_drops(rules, catalog, writer.now())
    return rules


def source_of(provenance: Provenance) -> Source | None:
    expect(provenance, Provenance, "a Provenance")
    if isinstance(provenance, Receipt):
        return Source(name=provenance.stored_name, digest=provenance.source_digest or "")
    source = provenance.source
    return Source(name=source) if isinstance(source, str) else source


class Attributor:
    """Makes the receipts of one write. `defining` holds the schemas that it also defines."""

    def __init__(self, writer: Writer, defining: tuple[Rules, ...] = ()) -> None:
        self._writer = writer
        self._refreshed = False
        self._around = enclosing(writer.graph)
        self.defining = defining
        self.catalog = self._catalog()

    def attribute(
        self,
        given: Provenance | None,
        default: Provenance | None = None,
        rules: Rules | None = None,
    ) -> Attribution:
        """Fill in `given` from `default`, the enclosing run and, last, the `rules` given here."""
        given, default = given or Provenance(), default or Provenance()
        expect(default, Provenance, "a Provenance")
        source = self._source(given) or self._source(default)
        run, agent = given.run or default.run, given.agent or default.agent
        if self._around:
            run, agent = run or self._around.run, agent or self._around.agent
        if version := given.schema_version or default.schema_version:
            rules = self.rules(version)
        if self._writer.graph.startswith(SCRATCH):
            source, run = source or Source(name="scratch"), run or "scratch"
            rules = rules or built_in(SCRATCH_SCHEMA)
        if source is None or run is None or rules is None:
            parts = {"source": source, "run": run, "schema version": rules}
            missing = " and no ".join(name for name, part in parts.items() if part is None)
            raise MissingReceipt(
                f"The receipt has no {missing}. "
                "Every claim needs its source, run and schema version."
            )
        extractor = given.extractor or default.extractor
        return Attribution(source, run, rules, agent, extractor, given.reason or default.reason)

    def rules(self, version: str) -> Rules:
        if version == SCRATCH_SCHEMA and self._writer.graph.startswith(SCRATCH):
            return built_in(SCRATCH_SCHEMA)
        if version.startswith(BUILT_IN):
            raise InvalidInput(f"Schema {version} is quoth's own. Record under one of yours.")
        if version not in self.catalog.rules and not self._refreshed:
            self._refreshed = True
            self.catalog = self._catalog()
        if version not in self.catalog.rules:
            known = ", ".join(sorted(rules.version for rules in self.catalog.own())[:10])
            raise NotFound(
                f"Schema {version} is not defined in graph {self._writer.graph}"
                + (f", which has {known}. " if known else ". ")
                + "Define it first, with `quoth schema add` or Repository.define."
            )
        return self.catalog.rules[version]

    def _source(self, provenance: Provenance) -> Source | None:
        """A name alone may be the path of a document that has moved."""
        source = source_of(provenance)
        is_bare = isinstance(provenance.source, str) and not isinstance(provenance, Receipt)
        if source and is_bare and source.name in self.catalog.paths:
            for row in self._writer.now().rows("ledger/read/stored_name", path=source.name):
                return Source(name=row["name"])
        return source

    def _catalog(self) -> Catalog:
        catalog = self._writer.catalog(fresh=self._refreshed)
        return catalog.with_rules(self.defining) if self.defining else catalog
