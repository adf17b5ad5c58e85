"""Records out of the containers that claim lists and tables share: CSV, JSON, Excel, Parquet."""

import re

from quoth_loaders.files import File
from quoth_loaders.options import Options
from quoth_loaders.records.base import Records, Wanted
from quoth_loaders.records.delimited import Delimited
from quoth_loaders.records.excel import Excel
from quoth_loaders.records.json import Json
from quoth_loaders.records.parquet import Parquet

_BY_SUFFIX: dict[str, type[Records]] = {
    ".csv": Delimited,
    ".tsv": Delimited,
    ".json": Json,
    ".jsonl": Json,
    ".ndjson": Json,
    ".xlsx": Excel,
    ".xlsm": Excel,
    ".parquet": Parquet,
}

SUFFIXES = frozenset(_BY_SUFFIX)

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')


def open_records(file: File, options: Options, wanted: Wanted) -> Records:
    """The file's records. Text under any other suffix is JSON if it starts so, or else CSV."""
    container = _BY_SUFFIX.get(file.suffix) or (Json if _JSON.match(file.head) else Delimited)
    return container(file, options, wanted)
