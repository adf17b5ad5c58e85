"""Lookup hashes: where a statement finds its predecessor, and whether it says the same.

A slot has up to three parts, so that a wider slot is a prefix of a narrower one. With the graph's
prefix it has at most 54 hex digits, the most that Neo4j stores inside a property record.
"""

from functools import cache, lru_cache

from quoth.format.encoding import Document, canonical, digest
from quoth.model.schema import Cardinality
from quoth.model.statement import PERIOD

LENGTHS: dict[Cardinality, int] = {"latest": 20, "one": 32, "many": 48}
GRAPH_PREFIX = 6
FINGERPRINT = 24


def slot(
    cardinality: Cardinality, kind: str, content: Document, source: str, extractor: str | None
) -> str:
    """The slot of a statement. Names hold no line break, so the joined texts are unambiguous."""
    latest = cardinality == "latest"
    if (key := content.get("key")) is not None:
        origin = "\n" if latest else f"{source}\n{extractor or ''}"
        return digest(f"key\n{kind}\n{origin}\n{key}")[:48]
    subject = content["subject"]
    topic = digest(f"{kind}\n{len(subject)}\n{subject}\n{content['predicate']}")[:20]
    if latest:
        return topic
    cell = topic + _origin(source, extractor, content.get("valid_from", ""))
    if cardinality == "one":
        return cell
    return cell + digest(canonical(content.get("object")))[:16]


@lru_cache(maxsize=256)
def _origin(source: str, extractor: str | None, valid_from: str) -> str:
    return digest(f"{source}\n{extractor or ''}\n{valid_from}")[:12]


def fingerprint(text: str) -> str:
    """Equal for equal contents, given in canonical form."""
    return digest(text)[:FINGERPRINT]


def with_inputs(fingerprint: str, inputs: list[str]) -> str:
    """The same conclusion from other inputs is another claim."""
    return fingerprint + digest(canonical(sorted(inputs)))[:16] if inputs else fingerprint


def saying(content: Document, fingerprint: str) -> str:
    """Equal for contents with one subject, predicate, object and valid period, and equal inputs."""
    parts = [content.get(name) for name in ("subject", "predicate", "object", *PERIOD)]
    return canonical(parts) + fingerprint[FINGERPRINT:]


@cache
def graph_prefix(graph: str) -> str:
    """Keeps graphs apart in the slot index, which has no column for the graph."""
    return digest(graph)[:GRAPH_PREFIX]


def block(what: str, value: object) -> str:
    """What an erasure keeps to refuse an "entity" or "source" name, or a "claim" triple."""
    return digest(canonical([what, value]))
