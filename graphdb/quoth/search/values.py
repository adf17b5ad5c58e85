"""What a search returns."""

from typing import Literal

from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.usage.values import Standing

Mode = Literal["text", "hybrid", "reranked"]


class Passage(Frozen):
    """The part of a source that fits a search best.

    `span` is its place in the source's text, in code points. `match` is that of the words that were
    sought, if it holds any. `page` counts from 1, in a document that has pages.
    """

    name: str
    digest: str | None
    uri: str | None
    text: str
    span: tuple[int, int]
    match: tuple[int, int] | None = None
    page: int | None = None


class Scores(Frozen):
    """What went into a hit's score. A stage that did not find it, or did not run, gives None.

    `text` is BM25, `vector` is cosine similarity scaled to 0..1, `rerank` is the
    cross-encoder's logit, and `usage` is the factor that outcomes have earned.
    """

    text: float | None = None
    vector: float | None = None
    rerank: float | None = None
    usage: float = 1.0


class Hit(Frozen):
    """A claim or a source. `id` names that exact version, ready for `quoth.usage.record_use`.

    `standing` counts the uses of all its versions. `own_standing` counts those of the versions that
    say the same thing, and alone decides its score and `misleading`. Each is None with no such use.
    Scores compare only within one search. A claim that is active may yet not be `believed`, and
    `explanation` then says why. For a source, both are None.
    """

    type: Literal["claim", "source"]
    id: str
    score: float
    scores: Scores
    claim: Claim | None = None
    source: Passage | None = None
    standing: Standing | None = None
    own_standing: Standing | None = None
    misleading: bool = False
    believed: bool | None = None
    explanation: str | None = None


class Results(Frozen):
    """The hits of a search as of `commit`, best first."""

    query: str
    mode: Mode
    commit: int
    hits: tuple[Hit, ...]
    warnings: tuple[str, ...] = ()
