"""The cache of vectors: outside the hashes, built when asked for, and removed by erasure."""

from collections.abc import Callable, Iterator

from quoth.format import nodes
from quoth.format.record import place
from quoth.ledger import Reader, Writer
from quoth.model import limits
from quoth.search import matching, passages
from quoth.search.matching import Filters, Match
from quoth.search.models import Embedder

_SIZES = (384, 768)
"""The lengths in which vectors are stored. Zeros fill a shorter vector, and change no cosine."""

_BATCH = 200

_IDLE_COMMITS = 1_000
"""Commits with nothing to embed, such as retrievals, after which the watermark moves anyway."""

Text = tuple[str, int, str]
"""The id of a claim or source, where the passage starts, and what the model reads."""


class _Space:
    """One graph's vectors under one model."""

    def __init__(self, reader: Reader, embedder: Embedder) -> None:
        limits.check("A vector of this model", embedder.dimensions, _SIZES[-1], "dimensions")
        self.reader, self.embedder = reader, embedder
        self.size = next(size for size in _SIZES if size >= embedder.dimensions)
        self.watermark = f"{reader.graph}/{embedder.digest}"
        self.place = {"prefix": f"{self.watermark}/", "property": f"vector_{self.size}"}

    def embed(self, text: str) -> list[float]:
        return self.embedder.embed(text) + [0.0] * (self.size - self.embedder.dimensions)

    def through(self) -> int:
        return int(self.reader.rows("search/vectors_watermark", key=self.watermark)[0]["through"])

    def pending(self, after: int) -> Iterator[list[Text]]:
        """What lacks vectors, in batches. The passages of a source come together."""
        reader, page = self.reader, {**self.place, "first": place(after + 1), "limit": _BATCH}
        while rows := reader.rows("search/pending_claims", page=page):
            claims = [row["claim"] for row in rows]
            yield [(c["id"], 0, passages.claim_text(nodes.claim_content(c))) for c in claims]
            page["first"] = claims[-1]["quoth_seq"] + 1
        for row in reader.rows("search/pending_sources", page={**self.place, "after": after}):
            wanted = {"ids": [row["id"]], "length": passages.REACH}
            for source in reader.rows("search/texts", of=wanted):
                text = source["text"]
                yield [(row["id"], start, text[start:end]) for start, end in passages.spans(text)]


def complete(reader: Reader, embedder: Embedder) -> bool:
    """Whether all that the reader sees has its vectors."""
    space = _Space(reader, embedder)
    return not any(space.pending(space.through()))


def build(
    writer: Writer, reader: Reader, embedder: Embedder, progress: Callable[[int], None] | None
) -> int:
    """Cache the vectors of all that the reader sees, and return how many that took."""
    space, made = _Space(reader, embedder), 0

    through = space.through()
    for batch in space.pending(through):
        rows = [
            {"id": id, "start": start, "vector": space.embed(text)} for id, start, text in batch
        ]
        writer.maintain("search/cache_vectors", cache={**space.place, "rows": rows})
        made += len(rows)
        if progress:
            progress(made)
    if made or reader.commit > through + _IDLE_COMMITS:
        writer.maintain("search/move_vectors_watermark", key=space.watermark, through=reader.commit)
    return made


def drop(writer: Writer) -> None:
    while writer.maintain("search/drop_vectors", limit=5_000)[0]["deleted"]:
        pass


def nearest(
    reader: Reader, embedder: Embedder, text: str, filters: Filters, limit: int
) -> list[Match]:
    """The nearest matches that pass the filters, from among all of the graph's vectors."""
    space = _Space(reader, embedder)
    search = {**space.place, "query": space.embed(text), "window": 2**31 - 1}
    return matching.filtered(reader, "search/nearest", filters, limit, **search).matches
