"""Finds *further words*: those that the full-text index cannot see.

They are the parts of a word such as java.lang.Error or report_final.pdf, which Lucene keeps whole,
and the words in fields that the index does not name. A search reads the latest claims itself, and
caches their further words once there are many. Both ways give the same matches and scores.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from quoth.format import nodes
from quoth.format.record import commit_of, place
from quoth.ledger import Reader, Writer
from quoth.model import limits
from quoth.model.errors import Busy, DatabaseError
from quoth.search import lucene, matching
from quoth.search.matching import Filters, Match

PAGE = 5_000
PAGES = 4
"""A search reads at most this many pages of claims that are not in the cache."""

WORTH_CACHING = 200
"""Claims, sources, and thousands of characters in sources. Fewer are quicker to read each time."""

_LOCK_SECONDS = 2
_SOURCES = 20
_LONGEST = 60

# Unicode's rules for words, which Lucene follows, do not break at these characters.
_PUNCTUATION = "._:'’·,;"
_RUN = re.compile(rf"[\w{_PUNCTUATION}]+")
_JOINT = re.compile(rf"\w[{_PUNCTUATION}]|_")
_LETTERS = re.compile(r"[^\W\d_]{2}")

_INCOMPLETE = (
    "Parts of words and other fields were sought only in some of this graph. "
    "Run `quoth search` once, as a user who may write, to cache the rest."
)


class _Page(NamedTuple):
    """The tokens of each claim and source up to a place. `weight` says how much was read."""

    through: int
    tokens: dict[str, set[str]]
    weight: int


def find(
    writer: Writer | None, reader: Reader, text: str, filters: Filters, limit: int
) -> tuple[list[Match], tuple[str, ...]]:
    """The best matches, each scored by its share of the text, and any warning."""
    wanted = _wanted(text)
    if not wanted or not reader.commit:
        return [], ()
    through = cached = _cached_through(reader)
    scores: dict[str, int] = {}
    for page in islice(_pages(reader, cached), PAGES):
        through = page.through
        if writer and page.weight > WORTH_CACHING and _try_to_cache(writer, reader, page):
            cached = through
            continue
        writer = None
        for id, tokens in page.tokens.items():
            if score := sum(len(word) for word in wanted if word <= tokens):
                scores[id] = score
    warnings = () if through >= _end(reader) else (_INCOMPLETE,)
    if not cached and not scores:
        return [], warnings

    # A regular expression scores 1 in Lucene, however rare its match.
    clauses = ("(" + " ".join(f"+/{token}/" for token in word) + ")" for word in wanted)
    query = f'+graph:"{reader.graph}"^0 +words:({" ".join(clauses)})' if cached else None
    uncached = [
        {"id": id, "score": scores[id]} for id in sorted(scores, key=lambda id: -scores[id])
    ]
    found = matching.widening(
        reader, "search/further", filters, limit, query=query, uncached=uncached
    )
    whole = sum(map(len, wanted))
    # A match at the edge of a page may be found twice: in the cache, and among the uncached.
    once = {match.id: match._replace(score=match.score / whole) for match in found.matches}
    return list(once.values()), warnings


def cache(writer: Writer, reader: Reader, progress: Callable[[int], None] | None) -> None:
    """Cache all that is worth it. `progress` is told the commit that has been reached."""
    for page in _pages(reader, _cached_through(reader)):
        if page.weight > WORTH_CACHING:
            _write(writer, reader, page)
            if progress:
                progress(commit_of(page.through))


def _wanted(text: str) -> list[frozenset[str]]:
    """For each word or quoted phrase of a search, the tokens that a match must all have."""
    phrases, rest = lucene.split(text)
    wanted, room = [], lucene.TERMS
    words = (each for run in _RUN.findall(rest) for each in (run, *lucene.sought(run)))
    for terms in filter(None, map(_terms, [*phrases, *words])):
        tokens = frozenset(_pairs(terms[: room + 1]) or terms)
        if tokens not in wanted:
            wanted.append(tokens)
            if (room := room - len(tokens)) <= 0:
                break
    return wanted


def _terms(text: str) -> list[str]:
    return [_singular(term[:_LONGEST]) for term in lucene.terms(text)]


def _singular(term: str) -> str:
    if len(term) < 4 or term.endswith("ss"):
        return term
    return term[:-3] + "y" if term.endswith("ies") else term.removesuffix("s")


def _pairs(terms: list[str]) -> list[str]:
    return [f"{first}_{second}" for first, second in pairwise(terms)]


def _tokens(indexed: list[str], others: list[str]) -> set[str]:
    """The terms that the main index lacks, and each pair of neighbours, for finding phrases."""
    runs = {run.strip(_PUNCTUATION) for text in indexed for run in _RUN.findall(text)}
    joined = [run for run in runs if _JOINT.search(run) and _LETTERS.search(run)]
    texts = [terms for terms in map(_terms, joined) if len(terms) > 1] + [*map(_terms, others)]
    return {token for terms in texts for token in (*terms, *_pairs(terms))}


def _of_claim(node: dict[str, object]) -> set[str]:
    indexed = {name: text for name in lucene.FIELDS if isinstance(text := node.get(name), str)}
    content = nodes.claim_content(node)
    fields = content.get("fields", {})
    others = [
        value
        for name, value in [("object", content.get("object")), *fields.items()]
        if value != indexed.get(name)
    ]
    return _tokens([*indexed.values()], [*_texts(others)])


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _cached_through(reader: Reader) -> int:
    return int(reader.rows("search/words_watermark")[0]["through"])


def _end(reader: Reader) -> int:
    return place(reader.commit + 1) - 1


def _pages(reader: Reader, after: int) -> Iterator[_Page]:
    asked = {
        "through": _end(reader),
        "limit": PAGE,
        "indexed": lucene.FIELDS,
        "joined": rf"(?s).*(_|\S[{_PUNCTUATION}]\S).*",
    }
    while after < _end(reader):
        (row,) = reader.rows("search/uncached_claims", page={**asked, "after": after})
        through = row["last"] if row["count"] == PAGE else _end(reader)
        tokens, weight = {node["id"]: _of_claim(node) for node in row["claims"]}, row["count"]
        commits = {"first": commit_of(after + 1), "last": commit_of(through), "limit": PAGE}
        ids: list[str] = []
        for commit in reader.rows("search/new_sources", commits=commits):
            ids += commit["ids"]
            if len(ids) >= PAGE:
                through = min(through, place(commit["number"] + 1) - 1)
                break
        for start in range(0, len(ids), _SOURCES):
            some = {"ids": ids[start : start + _SOURCES], "length": limits.SOURCE_TEXT}
            for source in reader.rows("search/texts", of=some):
                tokens[source["id"]] = _tokens([source["stored_name"], source["text"]], [])
                weight += 1 + len(source["text"]) // 1_000
        yield _Page(after := through, tokens, weight)


def _try_to_cache(writer: Writer, reader: Reader, page: _Page) -> bool:
    """A search does without the cache if it may not write, or a writer holds the graph."""
    try:
        _write(writer, reader, page)
    except (Busy, DatabaseError):
        return False
    return True


def _write(writer: Writer, reader: Reader, page: _Page) -> None:
    assert reader.anchor
    rows = [{"id": id, "words": " ".join(tokens)} for id, tokens in page.tokens.items() if tokens]
    cache = {"through": page.through, "rows": rows}
    asked = {"graph": reader.graph, "anchor": reader.anchor._asdict(), "cache": cache}
    writer.database.run("search/cache_words", asked, timeout=_LOCK_SECONDS + len(rows) / 500)
