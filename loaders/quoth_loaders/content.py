"""What a file gives a load: its items as they are read, or nothing if a memo carries it whole."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from quoth.ledger import Load, RowGroup
from quoth.model.load import Item
from quoth.model.provenance import Provenance, Source
from quoth.model.run import Run
from quoth_loaders.format import Format
from quoth_loaders.formats.table import Table
from quoth_loaders.reloading import ReadSummary, content_digest


class Read:
    """`load` holds the settings that the file decides, and `count` its statements and bad rows."""

    def __init__(
        self, reader: Format, default: Provenance, complete: bool | None, own_run: str
    ) -> None:
        self._reader, self._default = reader, default
        reader.retracts = reader.complete if complete is None else complete
        new = [schema for schema in reader.schemas() if schema.version not in reader.defined]
        self._provenance = reader.provenance(default)
        self.load = Load(
            self._provenance,
            complete=reader.retracts,
            schemas=new,
            kinds=reader.kinds,
            spellings=reader.spellings,
        )
        if isinstance(reader, Table):
            notes = reader.notes(default, own_run)
            self.load = replace(self.load, notes=notes, respelling=reader.respelling())
        self.count = 0

    def __iter__(self) -> Iterator[Item | RowGroup]:
        reader = self._reader
        return self._counted(reader.parts() if isinstance(reader, Table) else reader.items())

    def summary(self) -> ReadSummary:
        reader, file = self._reader, self._reader.file
        versions = [*reader.defined, *(schema.version for schema in self.load.schemas)]
        return ReadSummary(
            digest=content_digest(file.name, file.digest, versions),
            schema_version=self._provenance.schema_version,
            extractor=self._provenance.extractor,
            is_source=self._provenance.source == self._default.source,
            complete=self.load.complete,
            remarks={remark: count for remark, count in reader.remarks.items() if count},
            types=reader.types,
            warnings=tuple(reader.warnings),
        )

    def _counted(self, items: Iterable[Item | RowGroup]) -> Iterator[Item | RowGroup]:
        for item in items:
            if isinstance(item, RowGroup):
                yield RowGroup(item.digest, partial(self._counted_part, item))
            else:
                self.count += type(item) not in (Source, Run)
                yield item

    def _counted_part(self, part: RowGroup) -> list[Item]:
        items = list(part.items())
        self.count += len(items)
        return items


class Carried:
    """A file that is as it was at its last load, whose claims all stand."""

    count = 0

    def __init__(self, summary: ReadSummary, default: Provenance) -> None:
        self._summary = summary
        decided = {"schema_version": summary.schema_version, "extractor": summary.extractor}
        self.load = Load(default.model_copy(update=decided), complete=summary.complete)

    def __iter__(self) -> Iterator[Item]:
        return iter(())

    def summary(self) -> ReadSummary:
        return self._summary
