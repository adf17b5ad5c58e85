"""Aliases: how they are written, suggested, honoured by other reads, reverted and erased."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import Conflict, Erased, InvalidInput, NotFound, Schema, beliefs, query
from quoth.archive import export_graph
from quoth.audit import audit
from quoth.beliefs.matching import matches
from quoth.erase import erase
from quoth.graphs import open_graph
from quoth.review import review
from quoth.search import search
from quoth.undo import revert_run
from story import OPEN, by, say


@pytest.fixture(autouse=True)
def _schema(request):
    if "repo" in request.fixturenames:
        predicates = {**OPEN.predicates, "boss": {"cardinality": "one"}}
        request.getfixturevalue("repo").define(Schema(version="open", predicates=predicates))


def standing(repo):
    return {alias.name: alias.canonical for alias in beliefs.aliases(repo.now())}


def test_bad_aliases_are_refused_and_write_nothing(repo):
    beliefs.add_alias(repo, "a", "b")
    head = repo.now().commit
    for pairs, error, message in [
        ([(" ", "b")], InvalidInput, "The name is empty"),
        ([("c", "")], InvalidInput, 'The canonical name of "c" is empty'),
        ([("c\nd", "b")], InvalidInput, "one line"),
        ([("c" * 1001, "b")], InvalidInput, "the limit is 1,000"),
        ([("c", "c")], InvalidInput, "itself"),
        ([("c", "d"), ("c", "e")], InvalidInput, "two canonical names"),
        ([("b", "c"), ("c", "a")], Conflict, '"b" means "c" means "a" means "b"'),
    ]:
        with pytest.raises(error, match=message):
            beliefs.add_aliases(repo, pairs)
    with pytest.raises(NotFound, match='canonical name of "a"'):
        beliefs.remove_alias(repo, "b")
    beliefs.add_alias(repo, "a", "b")
    assert repo.now().commit == head


def test_racing_writers_cannot_close_a_cycle(repo, connection, either_way):
    def add(pair):
        with suppress(Conflict):
            return beliefs.add_alias(open_graph(connection, repo.graph), *pair)

    with ThreadPoolExecutor(3) as pool:
        for n in range(4):
            ring = [(f"a{n}", f"b{n}"), (f"b{n}", f"c{n}"), (f"c{n}", f"a{n}")]
            assert sum(map(bool, pool.map(add, ring))) == 2


def test_entities_paths_and_conflicts_follow_aliases(repo):
    said = {
        "atlas": [("Paris", "in", "France"), ("Acme", "boss", "Ann"), ("Acme", "in", "Paris")],
        "iliad": [
            ("Paris", "son-of", "Priam"),
            ("Acme", "boss", "A. Lee"),
            ("Troy", "boss", "Paris"),
        ],
        "news": [("ACME", "boss", "Bob"), ("Troy", "boss", "Paris")],
    }
    for source, triples in said.items():
        repo.record_many([say(*each) for each in triples], by(source))
    before = repo.now()
    beliefs.add_aliases(repo, [("ACME", "Acme Corp"), ("Acme", "Acme Corp"), ("A. Lee", "Ann")])
    beliefs.add_alias(repo, "Paris", "Alexandros", source="iliad")
    now = repo.now()

    acme = query.entity(now, "ACME")
    assert (acme.name, acme.spellings) == ("Acme Corp", ("ACME", "Acme", "Acme Corp"))
    assert acme.totals["property"] == 4
    assert [each.total for each in query.entity_history(now, "Acme Corp")] == [3, 1]
    assert [claim.object for claim in query.entity(now, "Paris").properties] == ["France"]
    assert [claim.object for claim in query.entity(now, "Alexandros").properties] == ["Priam"]
    with pytest.raises(NotFound, match='Did you mean "France"'):
        query.entity(now, "frnace")

    (path,) = query.paths(now, "Bob", "France").paths
    assert path.entities == ("Bob", "Acme Corp", "Paris", "France")
    assert path.forward == (False, True, True)
    assert len(query.paths(before, "France", "Priam", max_hops=2).paths) == 1
    assert query.paths(now, "France", "Priam", max_hops=2).paths == ()

    assert [each.subject for each in query.conflicts(before)] == ["Acme"]
    found = [(each.subject, len(each.claims)) for each in query.conflicts(now)]
    assert found == [("Acme Corp", 3), ("Troy", 2)]
    (bob,) = now.claims(object="Bob")
    review(repo, bob.id, verdict="wrong", reviewer="editor")
    (settled,) = query.conflicts(repo.now(), subject="Acme")
    assert settled.settled and [claim for claim in settled.claims if claim.judged_wrong] == [bob]
    assert [each.subject for each in query.conflicts(repo.now(), open=True)] == ["Troy"]


def test_search_finds_other_spellings_and_puts_what_is_wrong_last(repo):
    right = repo.record(say("Big Blue", "makes", "mainframes and much else besides"), by())
    beliefs.add_alias(repo, "Big Blue", "IBM")
    assert [hit.id for hit in search(repo.now(), "ibm").hits] == [right.id]
    crowd = [repo.record(say("IBM", "makes", "IBM"), by(extractor=f"m{n}")) for n in range(25)]
    review(repo, crowd[0].id, verdict="wrong", reviewer="editor")
    hits = search(repo.now(), "makes IBM", limit=2).hits
    assert [(hit.id == right.id, hit.claim.judged_wrong) for hit in hits] == [
        (True, False),
        (False, True),
    ]


def test_the_graph_weighs_suggestions_and_a_distinction_is_never_crossed(repo):
    said = [
        *((name, "is-a", "Film") for name in ("Blade Runner", "Blade Runer")),
        *((name, "director", "Scott") for name in ("Blade Runner", "Blade Runer")),
        ("Blade Runner", "genre", "noir"),
        ("Iron Maiden", "is-a", "Band"),
        ("Iron Madien", "is-a", "Ship"),
        *(
            (name, "listed")
            for name in ("Red Hat", "Red Hat Inc", "red hat", "Old Town", "Old Twon")
        ),
        *((name, "listed") for name in ("Grand Canyon", "Grand Canyan")),
    ]
    repo.record_many([say(*each) for each in said], by())
    found = {each.names: each for each in beliefs.suggest_aliases(repo.now(), min_score=0.3)}
    by_first = {names[1][:4]: each for names, each in found.items()}
    assert by_first["Blad"].names == ("Blade Runer", "Blade Runner")
    assert by_first["Blad"].score > by_first["Gran"].score > by_first["Iron"].score
    assert 'such as: director "Scott"' in by_first["Blad"].evidence[2]

    beliefs.distinguish(repo, "Red Hat Inc", "Red Hat")
    added = beliefs.apply_suggestions(repo, 0.95)
    assert standing(repo) == {"red hat": "Red Hat"}
    assert all("Red Hat" not in each.names for each in beliefs.suggest_aliases(repo.now()))
    revert_run(repo, added[0].run)
    assert standing(repo) == {}


@pytest.mark.parametrize(
    "a, b, lowest, highest",
    [
        ("Estée  Lauder", "estee-lauder", 1, 1),
        ("C. H. Robinson", "CH Robinson", 1, 1),
        ("R. Scott", "Ridley Scott", 0.6, 0.9),
        ("IBM", "International Business Machines", 0.5, 0.9),
        ("C++", "C#", 0, 0.5),
        ("Python 3.11", "Python 31.1", 0, 0.5),
        ("Alien 2", "Alien 3", 0, 0.5),
        ("-5", "5", 0, 0.5),
        ("CD4+ T cell", "CD4- T cell", 0, 0.4),
        ("CD4- T cell", "CD4 T cell", 0, 0.4),
        ("CD4- T cell", "cd4\u2212 T-cell", 1, 1),
        ("CD4+ CD8-", "CD4- CD8+", 0, 0.4),
        ("(-)-menthol", "menthol", 0, 0.4),
        ("grade A-", "grade A", 0, 0.4),
        ("$5 plan", "€5 plan", 0, 0.4),
        ("5% fee", "5 fee", 0, 0.4),
        ("age < 5", "age > 5", 0, 0.4),
        ("x = y", "x ≠ y", 0, 0.5),
        (".5 mg", "5 mg", 0, 0.5),
        ("Two_Year_Plan", "two - year plan", 1, 1),
        ("???", "!!!", 0, 0),
        ("कल", "काल", 0, 0.5),
    ],
)
def test_scores_of_names_alone(a, b, lowest, highest):
    assert lowest <= max((each.score for each in matches([a, b], 0)), default=0) <= highest


@given(st.lists(st.text() | st.text("ab 1.-é"), max_size=8, unique=True))
def test_any_names_can_be_matched(names):
    assert all(0 <= each.score <= 1 and each.first < each.second for each in matches(names, 0))


def test_reverting_a_run_puts_its_decisions_back_and_leaves_its_verdicts(repo):
    claim = repo.record(say("a", "knows", "b"), by())
    beliefs.add_aliases(repo, [("moved", "old"), ("removed", "old"), ("x", "y")])
    beliefs.prefer(repo, sources=["old"])
    with repo.run("curation"):
        beliefs.add_aliases(repo, [("added", "new"), ("moved", "new"), ("redone", "new")])
        beliefs.remove_alias(repo, "removed")
        beliefs.remove_alias(repo, "x")
        beliefs.prefer(repo, sources=["new"])
        beliefs.prefer(repo, extractors=["new"])
        beliefs.distinguish(repo, "p", "q")
        review(repo, claim.id, verdict="wrong", reviewer="editor")
    beliefs.add_aliases(repo, [("redone", "later"), ("y", "x")])
    curated = standing(repo)

    rehearsed = revert_run(repo, "curation", dry_run=True)
    assert standing(repo) == curated
    done = revert_run(repo, "curation")
    for each in (rehearsed, done):
        assert (each.restored, each.retracted, each.left_alone) == (3, 3, 3)
    assert standing(repo) == {"moved": "old", "removed": "old", "redone": "later", "y": "x"}
    assert [each.order for each in beliefs.preferences(repo.now())] == [("old",)]
    assert beliefs.distinctions(repo.now()) == []
    assert list(beliefs.beliefs(repo.now())) == []
    reasons = " ".join(each.reason for each in done.left)
    assert all(word in reasons for word in ("verdict", "decided again", "cycle"))

    revert_run(repo, done.run)
    assert standing(repo) == curated


def test_erasing_an_entity_takes_its_aliases_and_lists_what_returns(repo):
    judged = repo.record(say("Jo Secret", "owes", "bank"), by(extractor="a"))
    other = repo.record(say("J. S.", "owes", "bank"), by(extractor="b"))
    beliefs.add_aliases(repo, [("J. S.", "Jo Secret"), ("Jo Secret", "client 7")])
    beliefs.distinguish(repo, "Al", "Jo Secret")
    review(repo, judged.id, verdict="wrong", reviewer="editor")
    assert list(beliefs.beliefs(repo.now())) == []

    asked = {"entity": "Jo Secret", "agent": "officer", "reason": "asked", "block": True}
    rehearsed, done = erase(repo, **asked, dry_run=True), erase(repo, **asked)
    assert rehearsed.spellings == done.spellings == ("J. S.", "client 7")
    assert list(rehearsed.returning) == list(done.returning) == list(beliefs.beliefs(repo.now()))
    assert [each.claims for each in done.returning] == [(other.id,)]
    export_graph(repo.now(), file := io.BytesIO())
    assert b"Secret" not in file.getvalue()
    assert audit(repo.now()).findings == ()
    with pytest.raises(Erased):
        beliefs.add_alias(repo, "J. S.", "Jo Secret")
