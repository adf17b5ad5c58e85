"""How a file spells its values, as data, for the server that compares its rows with the graph."""

from collections.abc import Mapping
from typing import Any

from quoth.ledger import Load
from quoth.model.errors import InvalidInput
from quoth_loaders.formats.table.respelling import TableRespelling
from quoth_loaders.spellings import Spellings


def dump_spelling(options: Load) -> dict[str, Any]:
    spellings, respelling = options.spellings or Spellings(), options.respelling
    if type(spellings) is not Spellings or not isinstance(respelling, TableRespelling | None):
        raise InvalidInput("This format has spellings of its own, which a server cannot apply.")
    return {
        "single_precision": spellings.single_precision,
        "table": respelling and respelling.dump(),
    }


def load_spelling(sent: Mapping[str, Any]) -> dict[str, Any]:
    """The fields `spellings` and `respelling` of a `Load`."""
    spellings = Spellings()
    spellings.single_precision = bool(sent.get("single_precision"))
    table = sent.get("table")
    return {"spellings": spellings, "respelling": table and TableRespelling.load(table)}
