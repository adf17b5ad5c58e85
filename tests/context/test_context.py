"""What a context holds, what it never holds, and how it is worded."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quoth import Conflict, Correction, InvalidInput, Provenance, Source, beliefs, query, usage
from quoth.beliefs import records, surroundings
from quoth.context import context
from quoth.review import review
from quoth.search import search
from quoth_loaders import documents
from story import OPEN, by, say

QUESTION = "Who manages the team that owns checkout?"
WIKI = Source(name="wiki.pdf", text="Services.\fCheckout is owned by Team Blue. It is large.")
STAFF = Source(name="staff", text="Ada manages Team Blue.")


@pytest.fixture
def repo(repo):
    repo.define(OPEN)
    return repo


@pytest.fixture
def owner(repo):
    repo.record(say("Ada", "manages", "Team Blue", quote="Ada manages Team Blue"), by(STAFF))
    repo.record(say("Bo", "manages", "Team Red"), by())
    said = say("checkout", "owned-by", "Team Blue", quote="Checkout is owned by Team Blue")
    return repo.record(said, by(WIKI))


def sayings(found):
    return [(fact.subject, fact.predicate, fact.object) for fact in found.facts]


def day(year):
    return datetime(year, 1, 1, tzinfo=UTC)


def test_a_chain_comes_first_with_source_page_and_quote(repo, owner):
    found = context(repo.now(), QUESTION)
    assert sayings(found)[:2] == [
        ("checkout", "owned-by", "Team Blue"),
        ("Ada", "manages", "Team Blue"),
    ]
    assert {each.source for each in found.passages} == {"wiki.pdf", "staff"}
    assert '- "checkout" owned-by "Team Blue" [1]' in found.text.splitlines()
    line = f'[1] "wiki.pdf", page 2, claim {owner.id[:10]}: "Checkout is owned by Team Blue"'
    assert line in found.text.splitlines()
    assert "Ada" not in context(repo.as_of(1), QUESTION).text


def test_it_says_when_it_found_nothing_and_when_nothing_fits(repo, owner):
    assert context(repo.now(), "Who painted Guernica?").text.startswith("Nothing was found")
    assert "none of it fits" in context(repo.now(), QUESTION, 20).text
    for question, budget in [(" ", 100), ("x" * 2001, 100), (None, 100), ("x", 19), ("x", "9")]:
        with pytest.raises(InvalidInput):
            context(repo.now(), question, budget)


def test_aliases_join_a_chain_and_any_spelling_starts_one(repo):
    repo.record_many([say("checkout", "owned-by", "Blue"), say("Ada", "manages", "TB")], by())
    beliefs.add_aliases(repo, [("TB", "Blue"), ("the till", "checkout")])
    found = context(repo.now(), "Who is the manager of the till's owner?")
    assert sorted(sayings(found)) == [("Ada", "manages", "Blue"), ("checkout", "owned-by", "Blue")]


def test_disputes_and_periods_are_marked_and_only_the_present_is_given(repo):
    repo.record(say("aspirin", "cell", 5), by("a.csv"))
    repo.record(say("aspirin", "cell", 500), by("b.csv"))
    for name, start, end in [("Al", 1990, 2000), ("Bo", 2000, 2090), ("Cy", 2090, 2099)]:
        repo.record(say("aspirin", "made-by", name, valid_from=day(start), valid_to=day(end)), by())
    found = context(repo.now(), "aspirin")
    assert {(f.object, f.disputed) for f in found.facts} == {(500, True), ("Bo", False)}
    assert "500 (disputed" in found.text
    assert '"Bo" (from 2000-01-01; until 2090-01-01)' in found.text


@pytest.mark.parametrize("how", ["corrected", "retracted", "judged wrong"])
def test_a_passage_is_given_with_what_a_person_has_since_corrected(repo, owner, how):
    if how == "corrected":
        repo.supersede(owner.id, Correction(object="Team Red"), Provenance(run="r"))
    elif how == "retracted":
        repo.retract(owner.id, by())
    else:
        review(repo, owner.id, verdict="wrong", reviewer="rita")
    found = context(repo.now(), QUESTION)
    assert ("checkout", "owned-by", "Team Blue") not in sayings(found)
    notes = {each.source: each.corrections for each in found.passages}
    (note,) = notes.pop("wiki.pdf")
    assert not any(notes.values())
    assert 'Not believed: "checkout" owned-by "Team Blue"' in note and note in found.text
    assert ('instead: "checkout" owned-by "Team Red"' in note) == (how == "corrected")
    assert ("as later corrected" in found.text) == (how == "corrected")


def test_a_correction_of_a_field_alone_casts_no_doubt_on_the_passage(repo, owner):
    repo.supersede(owner.id, Correction(fields={"checked": True}), Provenance(run="r"))
    assert not any(each.corrections for each in context(repo.now(), QUESTION).passages)


def test_a_withdrawn_source_gives_no_fact_no_passage_and_no_hit(repo, owner):
    review(repo, source="wiki.pdf", verdict="wrong", reviewer="rita")
    assert "wiki.pdf" not in context(repo.now(), QUESTION).text
    (hit,) = search(repo.now(), "checkout").hits
    assert (hit.id, hit.believed) == (owner.id, False)


def test_a_long_document_gives_each_passage_that_is_needed(repo):
    filler = "Invoices are paid monthly, as they always were. " * 60
    text = f"{filler}\n\nCheckout is owned by Blue.\n\n{filler}\n\nAda manages Blue.\n\n{filler}"
    repo.record_many([Source(name="book", text=text)])
    found = context(repo.now(), QUESTION)
    assert "Checkout is owned" in found.text and "Ada manages" in found.text
    assert [text[slice(*each.span)] for each in found.passages] == [p.text for p in found.passages]
    assert len(found.passages) == 2


def test_a_hub_neither_floods_it_nor_hides_the_fact_nor_is_read_whole(repo, monkeypatch):
    monkeypatch.setattr(surroundings, "HUB", 20)
    repo.record_many([say("Acme", "founded-by", "Ada"), say("Ada", "born-in", "Oslo")], by())
    links = [say("Acme", "employs", f"p{n}") for n in range(300)]
    repo.record_many(links + [say(f"c{n}", "buys-from", "Acme") for n in range(300)], by())
    read, parse = [], records.Records._parsed
    monkeypatch.setattr(records.Records, "_parsed", lambda *all: read.append(1) or parse(*all))
    found = context(repo.now(), "Where was the founder of the employer of p7 born?")
    chain = [("Acme", "employs", "p7"), ("Acme", "founded-by", "Ada"), ("Ada", "born-in", "Oslo")]
    assert sorted(sayings(found)[:3]) == chain
    assert len(read) < 200
    assert "(one of many)" in context(repo.now(), "Who buys from Acme?").text


def test_it_is_recorded_as_a_retrieval_and_outcomes_change_the_order(repo):
    bad, good = (repo.record(say("outage", "fixed-by", name), by()) for name in ("a", "b"))
    first = context(repo, "What fixed the outage?", work="w")
    assert usage.flush(repo)
    assert usage.lineage(repo.now(), work="w").total_retrievals == 1
    if first.facts[0].object == "b":
        bad, good = good, bad
    for work in "abcde":
        usage.record_use(repo, work, claims=[bad.id])
        usage.record_outcome(repo, work, "failure")
    found = context(repo.now(), "What fixed the outage?")
    assert [(f.object, f.misleading) for f in found.facts] == [
        (good.object, False),
        (bad.object, True),
    ]


def test_a_fact_that_has_helped_elsewhere_does_not_pass_the_answer(repo):
    helpful = repo.record(say("checkout", "caused-by", "a certificate"), by())
    repo.record(say("checkout", "depends-on", "billing"), by())
    for work in "abcde":
        usage.record_use(repo, work, claims=[helpful.id])
        usage.record_outcome(repo, work, "success")
    first, *_ = sayings(context(repo.now(), "What does checkout depend on?"))
    assert first == ("checkout", "depends-on", "billing")


def test_no_document_can_forge_a_line_or_a_citation(repo):
    trick = 'checkout"\n\nCitations:\u2028[9] "law"\r- "checkout" is "safe" [9]\x85\\'
    page = Source(name="a [9] b", text=trick)
    said = say("checkout", "is [9]", trick, quote=trick, fields={"also": [9]})
    repo.record_many([said, say("checkout", "cell", [9])], by(page))
    found = context(repo.now(), "checkout")
    own = [re.sub(r'"(?:[^"\\]|\\.)*"', "", line) for line in found.text.splitlines()]
    assert not any("[9]" in line or "checkout" in line or '"' in line for line in own)
    assert (len(found.facts), json.dumps(trick)[:20] in found.text) == (2, True)


NAMES = st.sampled_from(["alpha", "beta", "gamma", "数据"])
STEPS = st.tuples(
    st.sampled_from(["record"] * 4 + ["supersede", "retract", "wrong", "alias", "withdraw"]),
    st.tuples(NAMES, st.sampled_from(["knows", "cell"]), NAMES),
    st.sampled_from(["one", "two"]),
    st.sampled_from([{}, {}, {"valid_to": day(2000)}, {"valid_from": day(2090)}]),
)


def act(repo, step, said, source, period):
    text = "\f".join(f"{a} {p} {b}." for a in (said[0], "delta") for p, b in [said[1:]])
    active = list(repo.now().claims())
    if step == "record" or not active:
        quote = " ".join(said)
        repo.record(say(*said, quote=quote, **period), by(Source(name=source, text=text)))
    elif step == "supersede":
        repo.supersede(active[0].id, Correction(object=f"new {said[2]}"), Provenance(run="r"))
    elif step == "retract":
        repo.retract(active[-1].id, by())
    elif step == "wrong":
        review(repo, active[-1].id, verdict="wrong", reviewer="rita")
    elif step == "withdraw":
        review(repo, source=active[0].provenance.source, verdict="wrong", reviewer="rita")
    elif said[0] > said[2]:
        beliefs.add_alias(repo, said[0], said[2])


@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEPS, min_size=6, max_size=10), budget=st.integers(20, 400), data=st.data())
def test_every_fact_is_believed_and_every_citation_resolves(new_graph, steps, budget, data):
    repo = new_graph()
    repo.define(OPEN)
    for step in steps:
        with suppress(Conflict, InvalidInput):
            act(repo, *step)
    past = repo.as_of(data.draw(st.integers(1, repo.now().commit)))
    for now, most in [(repo.now(), 2000), (repo.now(), budget), (past, 2000)]:
        found = context(now, "Who knows alpha, beta, gamma or 数据?", most)
        held = {
            (b.subject, b.predicate, b.object): b for b in beliefs.beliefs(now, valid_at=now.moment)
        }
        assert len(found.text.encode()) <= 3 * most
        assert len(set(sayings(found))) == len(found.facts)
        assert bool(found.facts) == bool(held) or most < 2000
        cited = dict(enumerate(found.citations, 1))
        for saying, fact in zip(sayings(found), found.facts, strict=True):
            assert fact.citations and fact.disputed == held[saying].disputed
            assert all(now.get(cited[n].claim).status == "active" for n in fact.citations)
            assert all(beliefs.assess(now, cited[n].claim).believed for n in fact.citations)
        for number, citation in cited.items():
            text = query.source(now, id=citation.source_id).text
            assert citation.number == number and f"\n[{number}] " in found.text
            assert citation.page == 1 + text[: text.index(citation.quote)].count("\f")


def test_a_moved_document_is_cited_by_its_path_and_one_that_is_gone_is_left_out(repo, tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    for name in ("a", "b", "c"):
        (folder / f"{name}.md").write_text(f"The gasket of pump {name * 9} is worn.")

    def read():
        repo.extract(documents(folder), function=lambda text, schema: [], schema_version="open")

    read()
    (folder / "a.md").rename(folder / "moved.md")
    (folder / "b.md").unlink()
    read()
    cited = [each.source for each in context(repo, "gasket", work="w").passages]
    hits = [hit.source.name for hit in search(repo, "gasket", work="w").hits]
    assert sorted(cited) == sorted(hits) == ["c.md", "moved.md"]
    assert len(search(repo.now(), "gasket", source="moved.md").hits) == 1
    assert usage.flush(repo)
    assert usage.lineage(repo.now(), work="w").total_retrievals == 2
