"""The types that a claim list gives its entities, in columns such as `head_type`."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from quoth.model.load import Row
from quoth.model.provenance import Provenance
from quoth.model.statement import IS_A, Statement
from quoth_loaders.formats.claims.usual import type_columns
from quoth_loaders.inferred import TYPES
from quoth_loaders.records.names import fold


class Types:
    """Makes one claim for each type of an entity, for each source that gives it."""

    def __init__(
        self, columns: Mapping[str, str], sample: Mapping[str, Any], mapped: Collection[str]
    ) -> None:
        self._names = {
            part: type_columns(part, columns.get(part, part)) for part in ("subject", "object")
        }
        present = set(map(fold, [*sample, *mapped]))
        self.given = isinstance(sample.get(columns.get("subject", "")), dict) or any(
            name in present for names in self._names.values() for name in names
        )
        """Whether the file has types at all."""
        self._claimed: set[tuple[Any, ...]] = set()

    def of(self, row: Row, links: bool, own: bool) -> Iterator[Row]:
        """The types in a row. `links` says that its object is an entity, and `own` that its
        schema has `is-a`.
        """
        said, receipt = row.statement, row.provenance or Provenance()
        fields = {fold(name): value for name, value in said.fields.items()}
        source = getattr(receipt.source, "name", receipt.source)
        for part, entity in (("subject", said.subject), ("object", links and said.object)):
            given = next((fields[name] for name in self._names[part] if name in fields), None)
            for type in given if isinstance(given, list) else [given]:
                if not (isinstance(entity, str) and isinstance(type, str) and type.strip()):
                    continue
                if (
                    claim := (source, receipt.extractor, entity, type.strip())
                ) not in self._claimed:
                    self._claimed.add(claim)
                    under = {} if own else {"schema_version": TYPES.version}
                    typed = Statement(subject=entity, predicate=IS_A, object=type.strip())
                    yield Row(typed, receipt.model_copy(update=under), row.where)
