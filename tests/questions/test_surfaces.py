"""Questions in Python and on the command line, and the pages that describe them."""

import csv
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from importlib import import_module
from threading import Event

import pytest

import films
from manual import DOCS, follow
from quoth import Schema, Source, views
from quoth.views import describe, query
from story import OPEN, by, say


def test_the_page_on_questions_prints_what_it_says(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("questions.md", cli) == 14
    (code,) = re.findall(r"```python\n(.*?)```", (DOCS / "questions.md").read_text(), re.S)
    exec(code, {})


def test_nodes_relationships_and_paths_are_json_that_can_be_drawn(snapshot):
    cypher = """MATCH p = (:Movie {title: 'Alien'})<-[r:REVIEWED]-()
        RETURN p, r, 0.0 / 0 AS nan, date('2024-02-29') AS day"""
    (line,) = query(snapshot, cypher).lines()
    (claim,) = snapshot.claims(subject="Roger Ebert", predicate="REVIEWED")
    review = {
        "$type": "relationship",
        "type": "REVIEWED",
        "start": "Roger Ebert",
        "end": "Alien",
        "claims": [claim.id],
        "support": 1,
        "disputed": False,
        "properties": {"rating": 95},
    }
    assert line["row"].pop("p")["nodes"][1] == {
        "$type": "node",
        "entity": "Roger Ebert",
        "labels": ["Person"],
        "properties": {"born": 1942, "name": "Roger Ebert"},
    }
    row = {"r": review, "nan": "NaN", "day": "2024-02-29"}
    assert line == {"row": row, "commit": snapshot.commit, "disputed": False}
    (only,) = query(snapshot, "MATCH ()-[r {rating: 95}]-(:Movie) RETURN r, r.quoth_support").rows
    assert (only[0].start, only[0].end, only[1]) == ("Roger Ebert", "Alien", 1)


def test_the_description_counts_labels_types_and_properties(snapshot):
    found = describe(snapshot)
    assert [(label.name, label.count) for label in found.labels] == [
        ("Person", 9),
        ("Movie", 5),
        ("Director", 3),
    ]
    text = str(found)
    assert "Nodes: 14. Relationships: 16." in text
    assert "    born: INTEGER, on 8, such as 1895\n" in text
    assert '(:Movie) 1\n    roles: LIST<STRING>, on 7, such as ["Ash"]\n' in text
    assert "  (:Movie)-[:FOLLOWS]->(:Movie) 1\n" in text
    assert "quoth" not in text.lower()
    assert all(query(snapshot, example).rows for example in found.examples)


@pytest.mark.parametrize(
    ("cypher", "hint"),
    [
        ("MATCH (p:Persons) RETURN count(p)", "no label Persons. Did you mean Person?"),
        ("MATCH ()-[:`acted-in`]->(m) RETURN m", "type `acted-in`. Did you mean ACTED_IN?"),
        ("MATCH (m:Movie) RETURN m.title, m.release", "property release. Did you mean released?"),
        ("MATCH ()-[:born]->(year) RETURN year", "no relationship type born. It is a property."),
        ("MATCH (m {name: 'Blade Runer'}) RETURN m", 'Did you mean "Blade Runner"?'),
        ("MATCH (m) WHERE m.name = 'ian holm' RETURN count(m)", 'Did you mean "Ian Holm"?'),
    ],
)
def test_an_unknown_name_gets_a_hint(snapshot, cypher, hint):
    (given,) = query(snapshot, cypher).hints
    assert given.endswith(hint)


def test_an_empty_answer_about_known_names_gets_no_hint(snapshot, repo):
    assert query(snapshot, "MATCH (m:Movie {name: 'Dune'}) RETURN m.title").hints == []
    assert query(repo.now(), "MATCH (n) RETURN count(n)").rows == [[0]]
    assert str(describe(repo.now())) == "The graph is empty as of commit 0."


def test_valid_time_kinds_and_dates_reach_the_question(repo):
    day = {"cardinality": "one", "object": {"type": "string", "format": "date"}}
    repo.define(Schema(version="open", predicates={"*": {}, "since": day}))
    until = datetime(2024, 1, 1, tzinfo=UTC)
    said = [say("a", "at", "Acme", valid_to=until), say("a", "at", "Globex", valid_from=until)]
    said += [say("a", "at", "Initech", kind="candidate"), say("a", "since", "2020-05-01")]
    repo.record_many(said, by())
    now, cypher = repo.now(), "MATCH (a)-[r]->(b) WHERE a.since < $day RETURN type(r), b.name"
    given = {"day": date(2021, 1, 1)}
    assert query(now, cypher, given, valid_at=until).rows == [["at", "Globex"]]
    assert ["candidate.at", "Initech"] in query(now, cypher, given, kind=None).rows
    assert query(now, "MATCH (a {name: 'a'}) RETURN a.since").rows == [[date(2020, 5, 1)]]


def test_users_text_stays_text_in_cypher_terminals_and_spreadsheets(repo, cli):
    repo.define(OPEN)
    label, name = "a`) DETACH DELETE (n //'", "=cmd()\x1b[2J"
    repo.record_many([say(name, "is-a", label), say(name, label, "b")], by())
    quoted = "`" + label.replace("`", "``") + "`"
    cypher = f"MATCH (n:{quoted})-[r:{quoted}]->() RETURN n.name AS name, labels(n), type(r), -1"
    (line,) = cli("query", cypher, "--json", "--why").rows
    assert line["row"] == {"name": name, "labels(n)": [label], "type(r)": label, "-1": -1}
    assert (len(line["claims"]), line["complete"]) == (2, True)
    header, row = csv.reader(io.StringIO(cli("query", cypher, "--csv").stdout))
    assert (header[0], row[0], row[2:]) == ("name", f"'{name}", [label, "-1"])
    for arguments in ([cypher], [cypher, "--why"], ["MATCH p = (n)-[r]->() RETURN *"], []):
        assert "\x1b" not in cli("query", *arguments).output


def test_why_prints_each_quote_and_marks_one_that_the_source_lacks(repo, cli):
    repo.define(OPEN)
    receipt = by().model_copy(update={"source": Source(name="notes", text="a needs b.")})
    real = repo.record(say("a", "needs", "b", quote="a needs b"), receipt)
    repo.record(say("a", "needs", "c", quote="a needs c"), receipt)
    drawn = repo.record(say("a", "needs", "d", rule="guess", derived_from=[real.id]), by())
    printed = cli("query", "MATCH ()-[r:needs]->() RETURN count(r)", "--why").stdout
    assert printed.splitlines()[2::2] == [
        '    "a needs b"',
        '    "a needs c" [not found in the source]',
        f"    It is derived. For its inputs: quoth why {drawn.id[:10]}",
    ]


def test_the_command_takes_a_moment_parameters_and_standard_input(repo, cli):
    then = films.record(repo).commit
    repo.record(say("Alien", "released", 2079), films.BY)
    cypher = "MATCH (m:Movie) WHERE m.released > $year RETURN count(*) AS n"
    asked = ("query", "-", "--param", "year=2000", "--json")
    assert cli(*asked, "--as-of", then, input=cypher).rows == [
        {"row": {"n": 0}, "commit": then, "disputed": False}
    ]
    assert cli(*asked, input=cypher).rows == [
        {"row": {"n": 1}, "commit": then + 1, "disputed": False}
    ]
    assert cli("query", "--json").rows[0]["nodes"] == len(films.NODES)
    shown = cli("query", "MATCH p = (m:Movie)<-[r {rating: 95}]-(c) RETURN p, r, c, c.died").stdout
    assert shown.splitlines()[1].split("  ") == [
        "(Alien)<-[:REVIEWED]-(Roger Ebert)",
        "[:REVIEWED {rating: 95}]",
        '(:Person {name: "Roger Ebert", born: 1942})',
        "null",
    ]


def test_an_answer_goes_into_pandas(snapshot):
    pandas = import_module("pandas") if os.environ.get("CI") else pytest.importorskip("pandas")
    answer = query(snapshot, "MATCH (m:Movie) RETURN m.title AS title, m.released AS year")
    frame = pandas.DataFrame(answer.rows, columns=answer.columns)
    assert frame.equals(pandas.DataFrame(answer.records()))
    assert frame.set_index("title")["year"].idxmin() == "Citizen Kane"


def test_beside_writers_and_other_moments_every_answer_is_that_of_its_commit(repo):
    """Commit n + 1 leaves n links, and the number n on each of five nodes."""
    repo.define(OPEN)
    done = Event()

    def write():
        try:
            for n in range(1, 31):
                with repo.transaction(by()) as transaction:
                    transaction.record(say("hub", "has", f"spoke {n}"))
                    for cell in range(5):
                        transaction.record(say(f"cell {cell}", "cell", n))
                done.wait(0.05)
        finally:
            done.set()

    def ask(back):
        answers = []
        while not done.is_set() or len(answers) < 5:
            snapshot = repo.as_of(max(1, repo.now().commit - back))
            cypher = """MATCH (n) WHERE n.cell IS NOT NULL
                RETURN n.cell, COUNT { ()-[:has]->() }, count(*)"""
            answers.append((snapshot.commit, views.query(snapshot, cypher, why=back == 3)))
        return answers

    with ThreadPoolExecutor(5) as pool:
        writing = pool.submit(write)
        answers = [each for some in pool.map(ask, (0, 0, 3, 10)) for each in some]
        writing.result()
    for commit, answer in answers:
        assert answer.commit == commit
        assert answer.rows == ([[commit - 1, commit - 1, 5]] if commit > 1 else [])
    assert len({commit for commit, _ in answers}) > 2
