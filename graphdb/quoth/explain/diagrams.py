"""Draws an explanation or an impact as Mermaid or as Graphviz DOT. Users' text stays text."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from quoth.explain.results import Explanation, Impact
from quoth.model.claim import Claim

_WIDTH = 60
_Shape = Literal["claim", "source", "note"]
_MERMAID_SHAPES = {"claim": '["{}"]', "source": '[("{}")]', "note": '>"{}"]'}
_DOT_SHAPES = {"claim": "box", "source": "cylinder", "note": "plaintext"}


class _Box(NamedTuple):
    id: str
    shape: _Shape
    lines: tuple[str, ...]
    ended: bool = False


class _Arrow(NamedTuple):
    start: str
    end: str
    label: str | None = None


def mermaid(result: Explanation | Impact) -> str:
    """A Mermaid flowchart, whose arrows point from evidence to conclusion."""

    def text(line: str) -> str:
        return re.sub(r"[^\w .,/…-]", lambda found: f"#{ord(found[0])};", _clip(line))

    lines = ["flowchart BT", "  classDef ended stroke-dasharray: 5 5"]
    for part in _parts(result):
        if isinstance(part, _Box):
            shape = _MERMAID_SHAPES[part.shape].format("<br>".join(map(text, part.lines)))
            lines.append(f"  {part.id}{shape}{':::ended' if part.ended else ''}")
        else:
            label = f'|"{text(part.label)}"|' if part.label else ""
            lines.append(f"  {part.start} -->{label} {part.end}")
    return "\n".join(lines)


def dot(result: Explanation | Impact) -> str:
    """A Graphviz graph, whose arrows point from evidence to conclusion."""

    def text(line: str) -> str:
        return _clip(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    lines = ["digraph quoth {", "  rankdir=BT"]
    for part in _parts(result):
        if isinstance(part, _Box):
            label = "\\n".join(map(text, part.lines))
            style = " style=dashed" if part.ended else ""
            lines.append(f'  {part.id} [shape={_DOT_SHAPES[part.shape]} label="{label}"{style}]')
        else:
            label = f' [label="{text(part.label)}"]' if part.label else ""
            lines.append(f"  {part.start} -> {part.end}{label}")
    return "\n".join([*lines, "}"])


def _parts(result: Explanation | Impact) -> Iterator[_Box | _Arrow]:
    claims = [node.claim for node in result.nodes]
    yield from map(_claim_box, claims)
    drawn = {edge.source for edge in result.edges}
    sources = set()
    for claim in claims:
        receipt = claim.provenance
        if not claim.derived_from or receipt.source_id in drawn:
            if receipt.source_id not in sources:
                sources.add(receipt.source_id)
                yield _Box(f"s{receipt.source_id}", "source", (receipt.source or "(erased)",))
            yield _Arrow(f"s{receipt.source_id}", f"c{claim.id}", claim.rule)
    yield from dict.fromkeys(
        _Arrow(f"c{edge.input}", f"s{edge.source}", "produced")
        if edge.source
        else _Arrow(f"c{edge.input}", f"c{edge.claim}", edge.rule)
        for edge in result.edges
    )
    if result.hidden.claims:
        yield _Box("hidden", "note", (f"{result.hidden.claims:,} more not shown",))
        for id in result.hidden.behind:
            back = isinstance(result, Explanation)
            yield _Arrow("hidden", f"c{id}") if back else _Arrow(f"c{id}", "hidden")


def _claim_box(claim: Claim) -> _Box:
    ended = claim.status != "active"
    title = f"{claim.kind} {claim.id[:10]}" + (f", {claim.status}" if ended else "")
    object = claim.object
    if not isinstance(object, str):
        object = "" if object is None else json.dumps(object, ensure_ascii=False)
    said = ["(erased)"] if claim.erased else [claim.subject, f"{claim.predicate} {object}".strip()]
    return _Box(f"c{claim.id}", "claim", (title, *said), ended)


def _clip(text: str) -> str:
    text = text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
    return "".join(char if char.isprintable() else " " for char in text)
