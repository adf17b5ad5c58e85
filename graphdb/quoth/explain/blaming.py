"""Finds the earliest wrong link behind a claim, and names the layer to fix."""

from collections.abc import Callable
from typing import Literal

from quoth.explain.bisection import Graph, position
from quoth.explain.links import Links, read_links
from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, reader_of
from quoth.model.base import Frozen
from quoth.model.claim import Claim
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source
from quoth.review import Verdict

Layer = Literal["ingress", "mapper", "rules", "action"]


class Suspect(Frozen):
    """A link of a derivation: a `claim`, or a `source` with its text."""

    claim: Claim | None = None
    source: Source | None = None


class Blame(Frozen):
    """The earliest link known to be wrong behind the claim `root`, and what to fix.

    It is `certain` once all that the culprit directly rests on is judged right. Until then the
    fault may lie further back: review `question`, if there is one, and ask again.
    """

    root: str
    commit: int
    culprit: Suspect
    layer: Layer
    rule: str | None
    advice: str
    certain: bool
    question: Suspect | None
    asked: int


@forwarded
def blame(
    snapshot: Snapshot, id: str, *, ask: Callable[[Suspect], Verdict | None] | None = None
) -> Blame:
    """Take a claim to be wrong, and find the earliest wrong link behind it.

    The latest review of each claim and source counts. Where they do not settle it, `ask` is called
    with the link that best halves the suspects; it gives a verdict, or None to stop. Nothing is
    written: to keep an answer, record it with `quoth.review.review`.
    """
    reader = reader_of(snapshot)
    root = reader.get(id).id
    links = read_links(reader, "explain/why", id=root)
    graph = evidence_graph(links)
    verdicts = {
        topic: verdict
        for topic, verdict in latest_verdicts(reader, graph, links).items()
        if topic != root
    }
    asked = 0
    while (at := position(graph, root, verdicts)).question and ask:
        answer = ask(_suspect(reader, links, at.question))
        if answer is None:
            break
        if answer not in ("right", "wrong", "unsure"):
            raise InvalidInput(f"{answer!r} is not a verdict. Answer right, wrong or unsure.")
        verdicts[at.question] = answer
        asked += 1
    culprit = _suspect(reader, links, at.culprit)
    layer, rule, advice = _diagnosis(culprit, links)
    return Blame(
        root=root,
        commit=reader.commit,
        culprit=culprit,
        layer=layer,
        rule=rule,
        advice=advice,
        certain=all(verdicts.get(input) == "right" for input in graph[at.culprit]),
        question=_suspect(reader, links, at.question) if at.question else None,
        asked=asked,
    )


def evidence_graph(links: Links) -> Graph:
    """Claims and the sources that they were read from, oldest first. Rule sets are left out."""
    graph: dict[str, tuple[str, ...]] = {}
    for link in sorted(links.values(), key=lambda link: link.place):
        if link.inputs and not link.effect:
            graph[link.id] = link.inputs
        else:
            graph.setdefault(link.source, (link.effect,) if link.effect else ())
            graph[link.id] = (*link.inputs, link.source)
    return graph


def latest_verdicts(reader: Reader, graph: Graph, links: Links) -> dict[str, Verdict]:
    sources = [id for id in graph if id not in links]
    rows = reader.rows("explain/verdicts", claims=list(links), sources=sources)
    return {row["id"]: row["verdict"] for row in rows if row["verdict"]}


def _suspect(reader: Reader, links: Links, id: str) -> Suspect:
    if id in links:
        return Suspect(claim=next(reader.fetch([id])))
    (row,) = reader.rows("explain/sources", ids=[id], text=True)
    values = {name: row[name] for name in Source.model_fields}
    return Suspect(source=Source(**{**values, "name": row["name"] or "(erased)"}))


def _diagnosis(culprit: Suspect, links: Links) -> tuple[Layer, str | None, str]:
    if culprit.source:
        name = shown(culprit.source.name)
        return "ingress", None, f"The source {name} is wrong. Fix its ingress, or the fixture."
    assert culprit.claim is not None
    claim = culprit.claim
    rule = claim.rule or claim.provenance.extractor
    named = f" {shown(rule)}" if rule else ""
    inputs = {links[id].kind for id in claim.derived_from}
    if claim.kind in ("effect", "gate"):
        what = "evaluator" if claim.kind == "effect" else "check"
        return (
            "action",
            rule,
            f"The action was wrongly judged. Fix its authority, the {what}{named}.",
        )
    if claim.kind in ("proposal", "intent") or (claim.kind == "decision" and "proposal" in inputs):
        return "action", rule, f"A bad action was chosen. Fix the decision rule{named}."
    if not inputs:
        source = shown(claim.provenance.source or "(erased)")
        return "mapper", rule, f"The source {source} was misread. Fix the mapper{named}."
    return "rules", rule, f"A wrong conclusion was drawn from the evidence. Fix the rule{named}."
