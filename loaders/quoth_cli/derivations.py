"""How `why` and `impact` look: a tree, JSON, Mermaid or DOT."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text

from quoth_cli.declared import Invocation
from quoth_cli.output import document, emit, short
from quoth_cli.render import claim_line, clip, count, quote_text, say
from quoth_cli.render_usage import print_uses

if TYPE_CHECKING:
    from quoth import Claim
    from quoth.explain import Edge, Explanation, Impact

_READABLE = 200
"""How many claims are drawn for a person, unless they ask for more."""

_LEVELS = 16
"""A deeper branch starts again at the margin, so that a line's length has a bound."""


View = Literal["tree", "json", "mermaid", "dot"]
Format = Annotated[View, typer.Option("--format", help="How to print it.")]
Limit = Annotated[
    int | None,
    typer.Option(
        "--limit",
        min=1,
        metavar="N",
        help=f"Show the nearest N claims. Default: {_READABLE} in a tree, and otherwise all.",
    ),
]


def print_walk(call: Invocation, limit: int | None, view: View) -> None:
    from quoth.explain import Explanation, dot, mermaid

    view = "json" if call.as_json else view
    result = call(limit=_READABLE if limit is None and view == "tree" else limit)
    if view == "json":
        emit(result)
    elif view != "tree":
        document(dot(result) if view == "dot" else mermaid(result))
    elif isinstance(result, Explanation):
        print_explanation(result)
    else:
        print_impact(result)


def print_explanation(result: "Explanation", indent: int = 0) -> None:
    branches = defaultdict(list)
    for edge in result.edges:
        branches[edge.claim].append((edge.input, edge))
    for line in _tree(result, branches, back=True):
        say(line, indent=indent)
    if hidden := result.hidden.claims:
        sources = f" and {count(result.hidden.sources, 'source')}" if result.hidden.sources else ""
        say(f"Not shown: {count(hidden, 'claim')}{sources} further back.", indent=indent)


def print_impact(result: "Impact") -> None:
    branches = defaultdict(list)
    for edge in result.edges:
        branches[edge.input].append((edge.claim, edge))
    for line in _tree(result, branches, back=False):
        say(line)
    kinds = ", ".join(count(number, kind) for kind, number in result.total.items())
    total, active = sum(result.total.values()), sum(result.active.values())
    say(f"{count(total, 'claim')} ({kinds}), {active:,} active." if total else "No claims.")
    if result.hidden.claims:
        say(f"Not shown: {count(result.hidden.claims, 'claim')}. Raise --depth or --limit.")
    if result.total_uses:
        say()
        say("Work that rests on this", style="bold")
        print_uses(result.uses)
    if (unlisted := result.total_uses - len(result.uses)) > 0:
        say(f"Not shown: {count(unlisted, 'use')}. Raise --limit.")


def _tree(
    result: "Explanation | Impact",
    branches: "Mapping[str, Sequence[tuple[str, Edge]]]",
    *,
    back: bool,
) -> Iterator[Text]:
    """Each claim is spelled out once, at its least depth. Elsewhere it is referred to."""
    nodes = {node.claim.id: node for node in result.nodes}
    cut, placed = set(result.hidden.behind), set()
    tops = deque(id for id, node in nodes.items() if node.depth == 0)
    while tops:
        stack: list[tuple[str | Text, str, str, int]] = [(tops.popleft(), "", "", 0)]
        while stack:
            item, lead, margin, level = stack.pop()
            if isinstance(item, Text):
                yield Text(lead) + item
                continue
            node = nodes[item]
            if level == _LEVELS:
                tops.append(item)
                yield Text(lead) + Text(f"{short(item)} (continued below)", "dim")
                continue
            # Going back, a claim with no inputs has a line for its source, which names the run.
            named_below = back and not node.claim.derived_from
            yield Text(lead) + _step(node.claim) + (Text() if named_below else _by(node.claim))
            children: list[str | Text] = []
            for other, edge in branches.get(item, ()):
                if back and edge.source:
                    children.append(_evidence(node.claim, "the result of the effect below"))
                if other in placed or nodes[other].depth != node.depth + 1:
                    children.append(Text(f"{short(other)} (shown elsewhere)", "dim"))
                else:
                    placed.add(other)
                    children.append(other)
            if back and not node.claim.derived_from and not children:
                children.append(_evidence(node.claim))
            if item in cut:
                children.append(Text("…", "dim"))
            for index, child in enumerate(reversed(children)):
                fork, stem = ("├─ ", "│  ") if index else ("└─ ", "   ")
                stack.append((child, margin + fork, margin + stem, level + 1))


def _step(claim: "Claim") -> Text:
    rule = Text(f"  by {clip(claim.rule)}", "dim") if claim.rule else Text()
    return claim_line(claim) + rule


def _evidence(claim: "Claim", remark: str | None = None) -> Text:
    receipt = claim.provenance
    line = Text.assemble(("source ", "blue"), (clip(receipt.source or "(erased)"), "bold"))
    if claim.quote:
        line += Text(" ") + quote_text(claim, 80)
    return line + _by(claim, remark)


def _by(claim: "Claim", remark: str | None = None) -> Text:
    receipt = claim.provenance
    parts = [f"run {clip(receipt.run)}", receipt.agent and f"by {clip(receipt.agent)}", remark]
    return Text(f"  ({', '.join(filter(None, parts))})", "dim")
