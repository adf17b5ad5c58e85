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
        self.repo, self.path, self.is_typed = repo, path, False
        self.file, self.said, self.wrong, self.mended = {}, {}, {}, {}
        self.load(dict.fromkeys(KEYS, (False, "9.50", "25/11/2021")))
        self.cut_short()
        assert len(self.file) == len(KEYS)

    def cells(self):
        claims = [claim for claim in self.repo.now().claims() if claim.predicate in CELLS]
        found = {(key_of(c), c.predicate): c.object for c in claims}
        assert len(found) == len(claims)
        return found

    def load(self, file, **how):
        lines = [f'{k.upper() if up else k},"{pay}",{on}\n' for k, (up, pay, on) in file.items()]
        self.path.write_text("k,pay,hired\n" + "".join(lines))
        before = self.repo.now()
        said = {
            (key, column): CELLS[column][cell]
            for key, (_, *cells) in file.items()
            for column, cell in zip(CELLS, cells, strict=True)
        }
        barred = {cell for cell, value in self.wrong.items() if said.get(cell) == value}
        due = {cell: self.mended.get(cell) if cell in barred else said[cell] for cell in said}
        due = {cell: value for cell, value in due.items() if value is not None}
        # Each row also has a claim for its key and, under --type, one for that.
        each = 1 + self.is_typed
        had, left = each * len(self.file) + len(self.cells()), each * len(file) + len(due)
        if 2 * left < had and had - left > 2 and "max_retract" not in how:
            with pytest.raises(LimitExceeded, match=f"with {left} of its {had} claims"):
                load(self.repo, self.path, key="k", **how)
            assert self.repo.now().commit == before.commit
            return
        load(self.repo, self.path, key="k", **how)
        assert self.cells() == due
        for cell in due.keys() - barred:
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

    @rule()
    def cut_short(self):
        self.load(dict([*self.file.items()][:1]))

    @rule(key=st.sampled_from(KEYS), row=rows)
    def an_edit(self, key, row):
        self.load(self.file | {key: row})

    @rule(join=st.booleans())
    def another_type(self, join):
        self.load(self.file, max_retract="100%", **({"join": True} if join else {"type": "Staff"}))
        self.is_typed = not join

    @rule(key=st.sampled_from(KEYS), value=st.sampled_from([7, 8]))
    def correction(self, key, value):
        for claim in self.repo.now().claims(predicate="pay"):
            if key_of(claim) == key and claim.object != value:
                self.repo.supersede(claim.id, Correction(object=value), BY)
                self.wrong[key, "pay"], self.mended[key, "pay"] = self.said[key, "pay"], value

    def teardown(self):
        assert audit(self.repo.now()).ok


@pytest.mark.slow
def test_after_every_finished_load_the_graph_equals_its_table(new_graph, tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "FEWEST", 1)
    names = (tmp_path / f"{number}.csv" for number in count())
    limits = settings(max_examples=4, stateful_step_count=12)
    run_state_machine_as_test(lambda: Versions(new_graph(), next(names)), settings=limits)


@pytest.mark.parametrize("rows", ["A,1\n", "A,1\nB,2\nC,3\n"], ids=["one row", "three rows"])
def test_a_file_of_only_its_header_does_not_empty_its_table(rows, cli, repo, write):
    how = "--key", "sku", "--source", "prices"
    cli("load", write("eu/prices.csv", f"sku,price\n{rows}"), *how)
    before, cut = repo.now(), write("header-only.csv", "sku,price\n")
    had = len(triples(before))

    refusal = " ".join(cli("load", cut, *how, status=1).output.split())
    assert f"prices with 0 of its {had} claims" in refusal and "--max-retract 100%" in refusal
    assert repo.now().commit == before.commit

    [report] = cli("load", cut, *how, "--max-retract", "100%", "--json").rows
    assert (report["retracted"], triples(repo.now())) == (had, [])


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
    assert "such as P/1" in loaded.warnings[0] and "--entity COLUMN=P" in loaded.warnings[0]
    assert triples(repo.now(), predicate="knows") == [("P/1", "knows", "P/2")]
