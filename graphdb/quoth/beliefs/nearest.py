"""The names that someone may have meant by one that is not in the graph."""

from collections.abc import Iterable

from quoth.format.encoding import shown
from quoth.format.nodes import entity_key
from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, reader_of
from quoth.model.errors import NotFound

_AROUND = 2_500
_CLOSE = 70


@forwarded
def is_mentioned(snapshot: Snapshot, names: Iterable[str]) -> bool:
    """Whether any claim, of any kind or status, had used one of these very spellings."""
    reader, names = reader_of(snapshot), list(names)
    keys = [entity_key(snapshot.graph, name) for name in names]
    if reader.held and any(reader.held.claims(end, names) for end in ("subject", "object")):
        return True
    return bool(reader.rows("beliefs/mentioned", keys=keys)[0]["mentioned"])


@forwarded
def near_names(snapshot: Snapshot, name: str) -> list[str]:
    """The three entities' names that are most like this one, best first.

    It looks at the names that sort near it in each letter case, which in a graph of up to a few
    thousand entities is all of them. So its cost does not grow with the graph.
    """
    from rapidfuzz import fuzz, process, utils

    text = name.strip()[:200]
    cases: Iterable[str] = {text, text.lower(), text.title(), text.upper()}
    keys = [entity_key(snapshot.graph, each) for each in cases]
    reader = reader_of(snapshot)
    (row,) = reader.rows("beliefs/names_around", keys=keys, limit=_AROUND)
    found = process.extract(
        text,
        sorted({*row["names"], *(reader.held.names() if reader.held else ())} - {name}),
        scorer=fuzz.WRatio,
        processor=utils.default_process,
        score_cutoff=_CLOSE,
        limit=50,
    )
    # WRatio gives one score to every name that holds the text, and to every scrap of it.
    close = [(score, fuzz.ratio(text, near), near) for near, score, _ in found if len(near) > 2]
    return [near for _, _, near in sorted(close, key=lambda each: each[:2], reverse=True)[:3]]


def no_such_entity(snapshot: Snapshot, name: str) -> NotFound:
    near = " or ".join(map(shown, near_names(snapshot, name)))
    advice = f"Did you mean {near}?" if near else "`quoth search` finds claims by their words."
    return NotFound(
        f"Graph {snapshot.graph} has no entity {shown(name)} as of commit {snapshot.commit}. "
        + advice
    )
