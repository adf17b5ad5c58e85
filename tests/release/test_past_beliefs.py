"""New rules of belief do not move the past.

Release 0.1.0 saved `grounds-1`, and its beliefs at each commit. There a conclusion outlived its
input, and a source that was judged wrong was still believed.
"""

import json
from pathlib import Path

from quoth.archive import import_graph
from story import by, say

FOLDER = Path(__file__).with_name("grounds-1")
SAVED = json.loads((FOLDER / "beliefs.json").read_text())


def held(snapshot):
    return [[each.subject, each.predicate, each.object] for each in snapshot.beliefs()]


def asked(snapshot):
    question = "MATCH (a)-[r]->(b) RETURN a.name, type(r), b.name ORDER BY a.name, type(r)"
    return [list(row) for row in snapshot.query(question).rows]


def test_the_rules_begin_with_the_first_write_and_earlier_commits_keep_their_beliefs(repo):
    import_graph(repo, FOLDER / "export.jsonl")
    before = repo.now()
    assert asked(before) == SAVED[-1]
    assert ["A", "reaches", "C"] in SAVED[-1] and ["D", "needs", "A"] in SAVED[-1]

    repo.record(say("E", "needs", "F"), by(schema_version="v1"))
    assert held(repo.now()) == asked(repo.now()) == [["A", "needs", "B"], ["E", "needs", "F"]]
    assert [held(repo.as_of(commit)) for commit in range(len(SAVED))] == SAVED
    assert asked(before) == SAVED[-1]

    repo.record(say("F", "needs", "G"), by(schema_version="v1"))
    (mark,) = repo.now().claims(kind="system", predicate="adopted")
    assert mark.commit == before.commit + 1
