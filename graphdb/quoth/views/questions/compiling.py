"""From a user's text to a statement that is safe to run on a view, or to a refusal."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from quoth.model.errors import InvalidQuestion, RefusedQuestion
from quoth.store.questions import Failed, Plan, Session
from quoth.views import layout
from quoth.views.language.confining import Confiner
from quoth.views.language.faults import NotUnderstood, from_neo4j, pointing, refused
from quoth.views.language.parser import parse, unfenced
from quoth.views.language.tokens import scan
from quoth.views.language.tracing import Tracer
from quoth.views.language.tree import Question
from quoth.views.language.vocabulary import FORBIDDEN

_OUTSIDE = ("AllNodesScan", "PartitionedAllNodesScan", "ProcedureCall", "LoadCSV")


class Compiled(NamedTuple):
    """`complete` and `followed` are as a `Tracer` has them."""

    text: str
    complete: bool
    followed: bool = True


def understood(text: str, parameters: Mapping[str, Any], session: Session) -> Question:
    """Parse a question. It needs no view, so a bad one is refused before any is built."""
    text = unfenced(text)
    try:
        question = parse(text)
    except NotUnderstood:
        # Compiling runs nothing. Even so, Neo4j is shown no text that may hold a forbidden clause.
        keys = ["", *(token.key for token in scan(text) if token.kind != "comment")]
        words = {key for before, key in pairwise(keys) if before != "."}
        if words.isdisjoint(FORBIDDEN) and "\\u" not in text:
            blame(text, parameters, session)
        raise
    for parameter in question.root.find("parameter"):
        if parameter.name not in parameters:
            message = f"No value was given for the parameter ${parameter.name}"
            raise InvalidQuestion(pointing(message, text, parameter.start))
    return question


def refuse_ids(question: Question) -> None:
    """Neo4j numbers the nodes of all graphs together, so an id tells what others have written."""
    for call in question.root.find("function"):
        if call.name in ("id", "elementid"):
            message = (
                "A token that opens only some graphs cannot read Neo4j's ids. Compare nodes "
                f"themselves, as in a <> b, or use a.{layout.ENTITY}"
            )
            raise refused(message, question.text, call.start)


def compiled(
    question: Question,
    view: str,
    parameters: Mapping[str, Any],
    session: Session,
    *,
    why: bool,
    disputes: bool = False,
) -> Compiled:
    """Rewrite a question for the view with this label, and have Neo4j confirm the result."""
    statement, confirmed = _rewritten(question, view, session.timeout, why, disputes)
    if session.database.uri not in confirmed:
        try:
            plan = session.plan(statement.text, parameters)
        except Failed:
            blame(question.text, parameters, session)
            if disputes and not why:
                untraced = compiled(question, view, parameters, session, why=False)
                return untraced._replace(followed=False)
            what = "find the receipts of" if why else "rewrite"
            raise RefusedQuestion(
                f"This is good Cypher, but quoth cannot {what} it as it is written. Try simpler "
                "expressions, with an alias for each."
            ) from None
        _confirm(plan)
        confirmed.add(session.database.uri)
    return statement


@lru_cache(maxsize=256)
def _rewritten(
    question: Question, view: str, timeout: float, why: bool, disputes: bool
) -> tuple[Compiled, set[str]]:
    """A statement, and a place to note the servers that have confirmed it."""
    if why or disputes:
        tracer = Tracer(question, view, timeout, why=why, disputes=disputes)
        return Compiled(tracer.text, tracer.complete, tracer.followed), set()
    return Compiled(Confiner(question, view, timeout).text(question.root), True), set()


def blame(text: str, parameters: Mapping[str, Any], session: Session) -> None:
    """Raise what Neo4j says of the user's own text, if it finds a mistake there."""
    try:
        session.plan(text, parameters)
    except Failed as error:
        raise from_neo4j(str(error), text) from None


def _confirm(plan: Plan) -> None:
    """Refuse a plan that writes or leaves the view, in case quoth's parser misread the text."""
    own = (layout.PREFIX, layout.VIEW_LABEL, layout.PLAIN)
    for name, details in plan.operators:
        by_label = "ByLabel" in name or "RelationshipTypeScan" in name or "IndexS" in name
        if name in _OUTSIDE or (by_label and not any(label in details for label in own)):
            raise RefusedQuestion(f"The question would reach beyond its graph, through {name}.")
    if not plan.reads_only:
        raise RefusedQuestion("A question only reads, and this one would write.")
