"""Refuses a flag that would do nothing, since its user expects it to do something."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from quoth.model.errors import InvalidInput
from quoth_loaders import formats
from quoth_loaders.cell_values import by_format, candidate
from quoth_loaders.files import File
from quoth_loaders.formats.claims import Claims
from quoth_loaders.formats.table import Table
from quoth_loaders.formats.table.layout import linked
from quoth_loaders.messages import listed, shown
from quoth_loaders.options import Options
from quoth_loaders.records.base import Bad, Records, by_name
from quoth_loaders.records.names import fold

_FLAGS = {
    "key": "--key",
    "type": "--type",
    "join": "--join",
    "labels": "--label",
    "without_labels": "--without-label",
    "entities": "--entity",
    "text": "--text",
    "columns": "--column",
    "ignore": "--ignore",
    "records": "--records",
    "flatten": "--flatten",
    "sheet": "--sheet",
    "header": "--header",
    "unwrap": "--unwrap",
    "delimiter": "--delimiter",
    "quoting": "--no-quoting",
    "encoding": "--encoding",
    "decimal": "--decimal",
    "date_format": "--date-format",
}
"""The options that only some files use, each with its flag."""

_FOR_RECORDS = {"text", "columns", "ignore", "decimal", "date_format"}
_FOR_FORMAT = {
    "table": _FOR_RECORDS | {"key", "type", "join", "entities"},
    "claims": _FOR_RECORDS,
    "markdown": {"key", "ignore", "flatten", "encoding"},
    "property-graph": {"key", "labels", "without_labels", "encoding"},
}
_DEFAULTS = Options()


def refuse_idle_flags(files: Iterable[tuple[File, str | None]], options: Options) -> None:
    """Each flag must act on one of the files, which are read only until that is certain."""
    given = [name for name in _FLAGS if getattr(options, name) != getattr(_DEFAULTS, name)]
    if not given or (given == ["key"] and options.format in (None, "table")):
        return
    idle: dict[str, str] | None = None
    for file, format in files:
        # A file that cannot be read is refused in its turn, with a better message.
        with suppress(InvalidInput):
            if format:
                found = dict(_idle(file, format, options, given))
                idle = found if idle is None else {f: idle[f] for f in idle if f in found}
        if idle == {}:
            return
    for flag, reason in (idle or {}).items():
        raise InvalidInput(f"{flag} would do nothing: {reason}. Nothing was written.")


def _idle(file: File, format: str, options: Options, given: list[str]) -> Iterator[tuple[str, str]]:
    """Each flag that does nothing to a file, and why."""
    if format not in formats.BUILT_IN:
        return
    used, records = _FOR_FORMAT.get(format, {"encoding"}), None
    if format in ("table", "claims"):
        records = (Table if format == "table" else Claims)(file, options, {}).records
    for name in given:
        if name in used or (records and name in records.uses):
            continue
        if name in ("type", "join", "entities") and not options.key:
            yield _FLAGS[name], "it is for tables, which need --key"
        elif records and name != "key":
            yield _FLAGS[name], f"{file.name} is {records.described}"
        else:
            yield _FLAGS[name], f"{file.name} is read in the format {format}"
    if records:
        yield from _idle_on_records(records, is_table=format == "table")


def _idle_on_records(records: Records, *, is_table: bool) -> Iterator[tuple[str, str]]:
    options, name = records.options, records.file.name
    named = [("--ignore", column) for column in options.ignore]
    renamed = set(map(fold, options.columns))
    entities = [linked(flag, records.sample)[0] for flag in options.entities]
    for flag, columns in (("--entity", entities), ("--text", options.text)):
        named += [(flag, column) for column in columns if fold(column) not in renamed]
    if is_table:
        named += [("--column", column) for column in options.columns.values()]
    for flag, column in named:
        headings = records.columns if records.text else ()
        if fold(column) not in map(fold, headings or (key for key, _ in _cells(records))):
            has = listed(list(records.sample))
            yield f"{flag} {column}", f"{name} has no column {shown(column)}. It has {has}"
    if (form := options.date_format) and not any(by_format(t, form) for t in _texts(records)):
        yield f"--date-format {form}", f"no cell of {name} is a date in that form"
    if options.decimal and not any(candidate(text).kind == "number" for text in _texts(records)):
        yield "--decimal", f"no cell of {name} is a number that is written as text"


def _texts(records: Records) -> Iterator[str]:
    return (cell.strip() for _, cell in _cells(records) if isinstance(cell, str))


def _cells(records: Records) -> Iterator[tuple[str, Any]]:
    """Every name and value in the records, in the objects that they hold, and around them."""
    for _, values, outer in records:
        record = values.certain if isinstance(values, Bad) else by_name(values)
        for name, value in (*record.items(), *outer.items()):
            yield name, value
            yield from value.items() if isinstance(value, dict) else ()
