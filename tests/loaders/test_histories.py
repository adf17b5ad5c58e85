"""Versions of one table, with types, odd cells, respelled keys, shrinking files and decisions.

After every load that finishes, the graph must equal that file but for the corrections.
"""

from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from quoth import Correction, LimitExceeded, Provenance
from quoth.audit import audit
from quoth.ledger.write.load import memo
from quoth_loaders import load
from story import triples

BY = Provenance(run="by-hand")
KEYS = ("1", "ann", "bob", "cy")
CELLS = {
    "pay": {"9000": 9000, "9,000": 9000, "9.50": 9.5, "9.5": 9.5, "soon": "soon", "n/a": None},
    "hired": {"4-Mar-21": "2021-03-04", "2021-03-04": "2021-03-04", "25/11/2021": "2021-11-25"}
    | {"01/02/2021": "2021-02-01", "spring": "spring", "": None},
}
"""Each way of writing a cell, with its value once the first version has settled the types."""

rows = st.tuples(st.booleans(), *(st.sampled_from(list(cells)) for cells in CELLS.values()))


def key_of(claim):
    return claim.subject.removeprefix("Staff/").lower()


class Versions(RuleBasedStateMachine):
    """`said` holds the file's value for each cell. A person put `mended` in place of `wrong`."""

    def __init__(self, repo, path):
        super().__init__()
        self.repo, self.path = repo, path
        self.file, self.said, self.wrong, self.mended = {}, {}, {}, {}
        self.load(dict.fromkeys(KEYS, (False, "9.50", "25/11/2021")))

    def cells(self):
        claims = [claim for claim in self.repo.now().claims() if claim.predicate in CELLS]
        found = {(key_of(c), c.predicate): c.object for c in claims}
        assert len(found) == len(claims)
        return found

    def load(self, file, **how):
        lines = [f'{k.upper() if up else k},"{pay}",{on}\n' for k, (up, pay, on) in file.items()]
        self.path.write_text("k,pay,hired\n" + "".join(lines))
        before = self.repo.now()
        try:
            load(self.repo, self.path, key="k", **how)
        except LimitExceeded:
            assert self.repo.now().commit == before.commit and "max_retract" not in how
            return
        said = {
            (key, column): CELLS[column][cell]
            for key, (_, *cells) in file.items()
            for column, cell in zip(CELLS, cells, strict=True)
        }
        found = self.cells()
        for cell in {*said, *found}:
            if said.get(cell) is not None and said[cell] == self.wrong.get(cell):
                assert found.get(cell) == self.mended.get(cell), cell
            else:
                assert found.get(cell) == said.get(cell), cell
                self.mended.pop(cell, None)
                if cell in found:
                    self.wrong.pop(cell, None)
        if how.keys().isdisjoint(("type", "join")):
            changed = {key_of(each.before or each.after) for each in self.repo.now().diff(before)}
            assert changed <= {
                key
                for key in KEYS
                if any(said.get((key, c)) != self.said.get((key, c)) for c in CELLS)
                or file.get(key, [None])[0] != self.file.get(key, [None])[0]
            }
        self.said, self.file = said, file

    @rule(file=st.dictionaries(st.sampled_from(KEYS), rows, min_size=1), allowed=st.booleans())
    def another_version(self, file, allowed):
        self.load(file, **({"max_retract": "100%"} if allowed else {}))

    @rule(key=st.sampled_from(KEYS), row=rows)
    def an_edit(self, key, row):
        self.load(self.file | {key: row})

    @rule(join=st.booleans())
    def another_type(self, join):
        self.load(self.file, max_retract="100%", **({"join": True} if join else {"type": "Staff"}))

    @rule(key=st.sampled_from(KEYS), value=st.sampled_from([7, 8]))
    def correction(self, key, value):
        for claim in self.repo.now().claims(predicate="pay"):
            if key_of(claim) == key and claim.object != value:
                self.repo.supersede(claim.id, Correction(object=value), BY)
                self.wrong[key, "pay"], self.mended[key, "pay"] = self.said[key, "pay"], value

    def teardown(self):
        assert audit(self.repo.now()).ok


def test_after_every_finished_load_the_graph_equals_its_table(new_graph, tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "FEWEST", 1)
    names = (tmp_path / f"{number}.csv" for number in count())
    limits = settings(max_examples=6, stateful_step_count=12)
    run_state_machine_as_test(lambda: Versions(new_graph(), next(names)), settings=limits)


def decide(repo):
    """Correct, retract and judge a cell each, and fill in one that holds a placeholder."""
    pay = {claim.subject: claim.id for claim in repo.now().claims(predicate="pay")}
    repo.supersede(pay["1"], Correction(object="1,500"), BY)
    repo.retract(pay["2"], Provenance(source="staff.csv", run="by-hand"))
    repo.review(pay["3"], verdict="wrong", reviewer="auditor")
    repo.supersede(pay["4"], Correction(object="400"), BY)
    [hired] = repo.now().claims(subject="1", predicate="hired")
    repo.supersede(hired.id, Correction(object="2020-01-31"), BY)


@pytest.mark.parametrize("type", [None, "Staff"])
def test_a_table_that_was_text_takes_its_types_and_keeps_every_decision(type, repo, write):
    pay = ['"1,000"', "2000", "3000", "n/a", "5000"]
    rows = "".join(f"{n},{cell},2021-03-0{n}\n" for n, cell in enumerate(pay, 1))
    path = write("staff.csv", f"id,pay,hired\n{rows}")
    with pytest.MonkeyPatch.context() as patch:
        # As 0.1.0 loaded it: all text, with no key's column and no note of the types.
        patch.setattr("quoth_loaders.formats.table.Table.notes", lambda *_: [])
        load(repo, path, key="id", ignore="id", text=["pay", "hired"])
    decide(repo)

    [first], [second] = (load(repo, path, key="id", type=type) for _ in "12")

    assert (first.retracted, first.replaced_corrections) == (0, ())
    assert (second.created, second.superseded, second.retracted) == (0, 0, 0)
    question = "MATCH (s) WHERE s.id > 0 RETURN s.pay, s.hired.year ORDER BY s.id"
    assert repo.now().query(question).rows == [
        *[[1500, 2020], [None, 2021], [None, 2021], [400, 2021], [5000, 2021]]
    ]


def test_links_follow_the_rows_that_take_a_type(repo, write):
    path = write("t.jsonl", [{"k": 1, "knows": [2, 3]}])
    load(repo, path, key="k", entities="knows")
    [wrong] = repo.now().claims(object="3")
    repo.retract(wrong.id, Provenance(source="t.jsonl", run="by-hand"))
    [loaded] = load(repo, path, key="k", type="P", entities="knows=P")
    assert (loaded.retracted, loaded.suppressed) == (0, 1)
    assert triples(repo.now(), predicate="knows") == [("P/1", "knows", "P/2")]
