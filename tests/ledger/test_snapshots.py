"""Every public read gives the same answer at a commit, whatever is written later.

The reads are found by enumeration, so a new one fails here until it is given its arguments.
"""

import inspect
from collections.abc import Iterator
from datetime import UTC, datetime

import pytest

import specimen
import surface
from quoth import Correction, Schema, Snapshot, Source, beliefs, usage
from quoth.review import review
from quoth.undo import revert_run
from story import OPEN, by, say

ABOUT_THE_PRESENT = {"quoth.audit.audit"}
"""An audit looks at the database as it is, and reports its head."""


def reads():
    found = {f"Snapshot.{name}": each for name, each in surface.methods(Snapshot.__base__).items()}
    for module in surface.MODULES:
        for name, each in surface.members(module).items():
            first = inspect.isfunction(each) and next(iter(inspect.signature(each).parameters), "")
            if first and "Snapshot" in str(each.__annotations__.get(first)):
                found[f"{module}.{name}"] = each
    wanted = found.keys() - ABOUT_THE_PRESENT
    return {name: found[name] for name in sorted(wanted) if inspect.isfunction(found[name])}


def curate(repo, round):
    """Write in every way that there is, on top of what the last round wrote."""
    text = Source(name="memo", text=f"Web met Api, round {round}.")
    with repo.run("parent"), repo.run(f"round-{round}", agent="bot") as run:
        mine = by(text, run=None)
        link = repo.record(say("Web", "calls", f"Api {round}", quote="Web met"), mine)
        repo.record(say(f"Api {round}", "calls", "Db"), mine)
        cells = [repo.record(say("Web", "cell", f"{s}{round}"), by(s, None)) for s in "xy"]
        repo.record(say("Web", "reaches", "Db", rule="r", derived_from=["met", link.id]), mine)
        intent = next(repo.now().claims(kind="intent"))
        repo.record(say("did", round, kind="effect", rule="r", derived_from=[intent.id]), mine)
        run.consulted("met")
    specimen.table(repo, f"version-{round}", a=round, **{f"only{round}": 1})
    beliefs.add_alias(repo, f"Api {round}", "Api", agent="curator")
    beliefs.distinguish(repo, "Web", f"Api {round}", agent="curator")
    beliefs.prefer(repo, sources=["x", "y"][:: 1 if round == "one" else -1], agent="curator")
    review(repo, cells[0].id, verdict="wrong", reviewer="curator")
    review(repo, "met", verdict="right" if round == "one" else "wrong", reviewer="curator")
    review(repo, source="memo", verdict="unsure", reviewer="curator")
    usage.record_retrieval(repo, "met", claims=["met"], work="pinned")
    usage.record_use(repo, "pinned", claims=["met", link.id])
    usage.record_outcome(repo, "pinned", "success" if round == "one" else "failure")
    specimen.bookkeeping(repo, f"kept-{round}")


def overturn(repo):
    """End or undo what the first round wrote."""
    repo.define(Schema(version="later", follows="open", predicates=OPEN.predicates))
    beliefs.remove_alias(repo, "Api one", agent="curator")
    revert_run(repo, "round-one")
    repo.supersede("met", Correction(object="Db"), by(None))
    for claim in repo.now().claims(source="table"):
        repo.retract(claim.id, by())


def ask(repo, snapshot, folder):
    """Each read's answers, for its required arguments and for each of the others in turn."""
    intent = next(snapshot.claims(kind="intent")).id
    met = snapshot.get("met").id
    derived = next(snapshot.claims(predicate="reaches")).id
    required = {
        **dict.fromkeys(("name", "start"), "Web"),
        **dict.fromkeys(("file", "path"), folder / "written"),
        "id": derived,
        "ids": [met, derived],
        "of": [met],
        "intent": intent,
        "end": "Db",
        "run": "parent",
        "left": "january",
        "right": "february",
        "role": "property",
        "topics": ["Web"],
        "b": repo.as_of(3),
        "since": 3,
        "source": "memo",
        "text": "Web",
        "question": "What does Web call?",
        "cypher": "MATCH (a)-[r]->(b) RETURN a, r, b",
    }
    optional = {
        "quoth.explain.impact": [{"claim": met}, {"source": "memo"}, {"run": "parent"}],
        "quoth.explain.promote": [{"right": True}],
        "quoth.query.source": [{"name": "memo"}],
        "quoth.review.reviews": [{"claim": met}, {"source": "memo"}],
        "quoth.review.stale": [{}, {"unchecked_since": datetime.max.replace(tzinfo=UTC)}],
        "quoth.trace.compare_sources": [{"left": "x", "right": "y"}],
        "quoth.usage.lineage": [{"work": "pinned"}, {"claim": met}],
        "quoth.views.query": [{"why": True}],
        "Snapshot.claims": [{}, {"status": None, "kind": None}, {"kind": "system"}],
        "Snapshot.history": [{"id": met}],
    }
    answers = {}
    for name, read in reads().items():
        needed = [p.name for p in surface.parameters(read) if p.default is p.empty]
        given = {each: required[each] for each in needed[not name.startswith("Snapshot") :]}
        for number, more in enumerate(optional.get(name, [{}])):
            answer = read(snapshot, **given | more)
            answers[name, number] = comparable(name, answer, folder / "written")
    return answers


def comparable(name, answer, file):
    if file.exists():
        answer = file.read_bytes()
        file.unlink()
    elif isinstance(answer, Snapshot):
        answer = [(claim, claim.judged_wrong) for claim in answer.claims(status=None)]
    elif name == "quoth.views.query":
        answer = sorted(map(repr, answer.lines()))
    return list(answer) if isinstance(answer, Iterator) else answer


@pytest.fixture(scope="module")
def answers(new_graph, tmp_path_factory):
    repo, folder = new_graph(), tmp_path_factory.mktemp("reads")
    specimen.build(repo)
    curate(repo, "one")
    then = repo.as_of(repo.now().commit)
    before = ask(repo, then, folder)
    curate(repo, "two")
    ask(repo, repo.now(), folder)
    overturn(repo)
    return before, ask(repo, then, folder), ask(repo, repo.as_of(then.commit), folder)


@pytest.mark.parametrize("read", reads())
def test_the_answer_at_a_commit_never_changes(answers, read):
    before, held, reopened = ({k: v for k, v in each.items() if k[0] == read} for each in answers)
    assert before and held == before and reopened == before
