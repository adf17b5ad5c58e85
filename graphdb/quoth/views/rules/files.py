"""Reads a file of rules."""

from dataclasses import dataclass
from typing import get_args

from quoth.model.provenance import Source
from quoth.model.statement import Kind
from quoth.views.files import Section, sections

KINDS: tuple[Kind, ...] = tuple(
    kind for kind in get_args(Kind) if kind not in ("atom", "effect", "system")
)
"""What a rule can yield. Atoms and effects touch the world, so code writes them."""


@dataclass(frozen=True)
class Rule:
    """`cypher` keeps its place in the file, so that a message gives the file's own line."""

    name: str
    kind: Kind
    predicate: str
    cypher: str
    line: int


def read_rules(source: Source) -> list[Rule]:
    """The rules in a source's text, in order."""
    return [_rule(section) for section in sections(source, ("rule",), "indirect")]


def _rule(section: Section) -> Rule:
    yields = [text for word, text in section.details if word == "yields"]
    if len(yields) != 1 or len(words := yields[0].split(maxsplit=1)) != 2:
        message = "needs one line with a kind and a predicate, such as: // yields: fact reaches"
        raise section.fault(f"The rule {section.name} {message}")
    kind = next((kind for kind in KINDS if kind == words[0].lower()), None)
    if kind is None:
        raise section.fault(
            f"A rule cannot yield the kind {words[0]}. It can yield: {', '.join(KINDS)}."
        )
    return Rule(section.name, kind, words[1], section.cypher, section.line)
