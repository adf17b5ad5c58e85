"""What a format must do: turn a file or folder into items, with no database."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import ClassVar

from quoth.model.load import Item
from quoth.model.provenance import Provenance
from quoth.model.schema import Schema
from quoth.model.statement import Kind
from quoth_loaders.files import File
from quoth_loaders.options import Options
from quoth_loaders.recorded import Recorded
from quoth_loaders.spellings import Spellings


class Format(ABC):
    """The reader of one file or folder. Subclass it, and name it in the group `quoth.formats`.

    A load calls `schemas`, `provenance` and `items` once each, in that order. Yield `Rejected` for
    a bad row, and raise `InvalidInput` for a file that cannot be read at all. Import a heavy
    library inside a method, with `require`: the module is imported to ask `recognises`.

    `defined` holds the graph's schemas by version, oldest first.
    """

    schema: ClassVar[Schema | None] = None
    """The schema that the format brings, used unless the user names another."""

    complete: ClassVar[bool] = False
    """Whether a file is by default a whole version of its sources: what it lacks is retracted."""

    kinds: ClassVar[tuple[Kind, ...]] = ("fact",)
    """The kinds of claim that a complete load covers, even when it yields none."""

    folders: ClassVar[bool] = False
    """Whether it can read a folder as one version. If not, each file in one is loaded alone."""

    suffixes: ClassVar[frozenset[str]] = frozenset()
    """The files that it takes from a folder once chosen, besides those that it recognises."""

    def __init__(self, file: File, options: Options, defined: Mapping[str, Schema]) -> None:
        self.file = file
        self.options = options
        self.defined = defined
        self.remarks: Counter[str] = Counter()
        """Counts for the report, by the words after the number: "records have no counterpart"."""
        self.warnings: list[str] = []
        """Sentences for the report."""
        self.spellings = Spellings()
        self.recorded = Recorded()
        """What the graph holds already. A load sets it before it calls any method."""
        self.retracts = self.complete
        """Whether this load is complete. A load sets this too."""
        self.types: dict[str, str] = {}
        """The type that was found for each column, for the report."""

    @classmethod
    def recognises(cls, file: File) -> bool:
        """Whether the file is certainly in this format. Be quick: see `File.suffix` and `head`."""
        return False

    def schemas(self) -> tuple[Schema, ...]:
        """The schemas that the items need. Those that are not defined yet will be."""
        if self.schema is None or self.options.schema_version not in (None, self.schema.version):
            return ()
        return (self.schema,)

    def provenance(self, default: Provenance) -> Provenance:
        """The receipt for whatever a row's own leaves out.

        `default` holds the user's flags, and otherwise the file as source and the load's own run.
        """
        if default.schema_version or self.schema is None:
            return default
        return default.model_copy(update={"schema_version": self.schema.version})

    @abstractmethod
    def items(self) -> Iterator[Item]:
        """What the file says, as a stream."""
