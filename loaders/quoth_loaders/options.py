"""How to read a file."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from quoth.model.errors import InvalidInput


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `quoth load` that concern reading. docs/loading.md describes each.

    `source`, `run`, `schema_version`, `extractor` and `agent` fill in what a file's own receipts
    leave out. `columns` maps a part of a claim to its column, as in `{"subject": "3"}`.
    """

    format: str | None = None
    source: str | None = None
    run: str | None = None
    schema_version: str | None = None
    extractor: str | None = None
    agent: str | None = None
    encoding: str = "utf-8"
    key: Sequence[str] = ()
    type: str | None = None
    join: bool = False
    labels: Sequence[str] = ()
    without_labels: Sequence[str] = ()
    entities: Sequence[str] = ()
    text: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    records: str | None = None
    flatten: bool = False
    sheet: str | None = None
    header: int | None = None
    delimiter: str | None = None
    quoting: bool = True
    unwrap: str | None = None
    decimal: Literal[".", ","] | None = None
    date_format: str | None = None

    def __post_init__(self) -> None:
        for name in ("key", "entities", "ignore", "text", "labels", "without_labels"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name in ("source", "run", "schema_version", "extractor", "agent", "type"):
            if (given := getattr(self, name)) is not None and not given.strip():
                flag = name.removesuffix("_version")
                raise InvalidInput(f"--{flag} is blank. Give it a name, or leave it out.")
        if self.type and self.join:
            raise InvalidInput(
                "--type keeps a table's rows apart from others, and --join does not. Give one."
            )
        try:
            "".encode(codecs.lookup(self.encoding).name)
        except (LookupError, ValueError):
            raise InvalidInput(
                f'"{self.encoding}" is not an encoding. Try utf-8, utf-16 or cp1252.'
            ) from None
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InvalidInput("The delimiter must be one character, and not a quotation mark.")
        if self.decimal not in (None, ".", ","):
            raise InvalidInput('The decimal mark must be "." or ",".')
        if self.header is not None and self.header < 0:
            raise InvalidInput("The header is a line number, or 0 for a file that has none.")
        try:
            if self.unwrap is not None and re.compile(self.unwrap).groups != 1:
                raise InvalidInput("The pattern to unwrap needs one group: the text to keep.")
        except re.error as error:
            raise InvalidInput(f"The pattern to unwrap is not valid: {error}.") from None
