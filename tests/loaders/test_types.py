"""A column's cells decide its type together."""

from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import InvalidInput, Schema
from quoth_loaders import load
from quoth_loaders.column_types import TypeFinder
from quoth_loaders.options import Options
from story import triples


def csv(cells, delimiter=","):
    return f"k{delimiter}v\n" + "".join(f'r{n}{delimiter}"{c}"\n' for n, c in enumerate(cells))


def values(repo):
    return [value for _, _, value in triples(repo.now(), predicate="v")]


TYPED = {
    "9000|n/a|-3|10,000": [9000, -3, 10000],
    "9.50|12.00|.5e-1": [9.5, 12.0, 0.05],
    "9.50|12.5": [9.5, 12.5],
    "1.234|2,5": [1234, 2.5],
    "1,234|2.5": [1234, 2.5],
    "1 234,5|−7": [1234.5, -7],
    "$1,200|($5.25)|-$3|7": [1200, -5.25, -3, 7],
    "7%|12.5 %": [0.07, 0.125],
    "12,34,567|999999999999999": [1234567, 999999999999999],
    "yes|No|TRUE|-": [True, False, True],
    "Y|N": [True, False],
    "１２．５|7": [12.5, 7],
    "0|1": [0, 1],
    "01/02/2021|25/11/2021": ["2021-02-01", "2021-11-25"],
    "01/02/2021|11/25/21": ["2021-01-02", "2021-11-25"],
    "4-Mar-21|30-Nov-99|March 1st, 2020": ["2021-03-04", "1999-11-30", "2020-03-01"],
    "01.02.2021|2021/2/3|2021-02-04 00:00:00": ["2021-02-01", "2021-02-03", "2021-02-04"],
    "2021-02-01|3/25/2024 12:05 AM": ["2021-02-01T00:00:00Z", "2024-03-25T00:05:00Z"],
    "2024-05-01T11:30:00.5+02:00": ["2024-05-01T09:30:00.500000Z"],
}
TEXT = {
    "01234|20500": "leading zero",
    "1234567890123456|7": "over 15 digits",
    "1.9|1.10": "may be a version",
    "2.7|3.10": "may be a version",
    "01/02/2021|03/04/2021": "could be 2021-02-01 or 2021-01-02",
    "25/11/2021|11/25/2021": "not all written in one way",
    "1,5|1.5": "not all written in one way",
    "4-Mar-55|4-Mar-85": "century",
    "$5|€5": "mixes",
    "1|2|3O": '"3O" is not a number',
    "2021-02-30|2021-02-01|2021-02-02": "is not a date",
    "+4712345678|+4787654321": None,
    "192.168.100.200": None,
    "1234e56|12e3": None,
    "1.2.10|1.12.20": None,
    "F|F": None,
    "NO|NA": None,
    "n/a|-": None,
}


@pytest.mark.parametrize("cells", TYPED)
def test_a_column_gives_the_values_that_it_spells(cells, write, reading):
    found = reading(write("t.csv", csv(cells.split("|"))), key="k")
    assert repr([said.object for said in found.statements]) == repr(TYPED[cells])
    assert found.warnings == []


@pytest.mark.parametrize("cells", TEXT)
def test_a_column_stays_text_where_a_type_could_lose_something(cells, write, reading):
    found = reading(write("t.csv", csv(cells.split("|"))), key="k")
    assert [said.object for said in found.statements] == cells.split("|")
    assert [TEXT[cells] in warning for warning in found.warnings] == [True] * bool(TEXT[cells])


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["01/02/21"], {"date_format": "%d/%m/%y"}, ["2021-02-01"]),
        (["20210201"], {"date_format": "%Y%m%d"}, ["2021-02-01"]),
        (["100011"], {"date_format": "%Y%m%d"}, [100011]),
        (["1,234"], {"decimal": ","}, [1.234]),
        (["1.9", "1.10"], {"decimal": "."}, [1.9, 1.1]),
        (["1", "n/a"], {"text": "V"}, ["1", "n/a"]),
        (["1.234"], {"delimiter": ";"}, ["1.234"]),
    ],
)
def test_flags_settle_what_the_cells_do_not(cells, options, expected, write, reading):
    found = reading(write("t.csv", csv(cells, options.get("delimiter", ","))), key="k", **options)
    assert [said.object for said in found.statements] == expected


@given(
    days=st.lists(st.dates(date(1970, 1, 1), date(2029, 12, 31)), max_size=5),
    form=st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y/%m/%d"]),
    cents=st.lists(st.integers(-(10**9), 10**9), max_size=5),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_spelling_gives_the_same_values(days, form, cents, marks, tmp_path_factory, reading):
    days, amounts = [*days, date(2021, 11, 25)], [n / 100 for n in (*cents, 1)]
    spelled = [f"{amount:,.2f}".translate(str.maketrans(",.", marks)) for amount in amounts]
    path = tmp_path_factory.getbasetemp() / "spelled.csv"
    for cells, expected in (([d.strftime(form) for d in days], map(str, days)), (spelled, amounts)):
        path.write_text(csv(cells))
        assert [said.object for said in reading(path, key="k").statements] == list(expected)


def test_a_spelling_that_is_not_the_values_is_its_quote(write, reading):
    path = write("t.csv", "k,a,b,c,d,e\nx,9.50,9.5,yes,2021-03-04,4-Mar-21\n")
    quotes = [said.quote for said in reading(path, key="k").statements]
    assert quotes == ["9.50", None, "yes", None, "4-Mar-21"]


def test_json_strings_stay_text_but_for_dates_and_those_among_numbers(write, reading):
    rows = [{"k": "a", "zip": "20500", "n": 1, "on": "25/11/2021"}, {"k": "b", "n": "n/a"}]
    found = reading(write("t.jsonl", [*rows, {"k": "c", "n": "2"}]), key="k")
    assert [said.object for said in found.statements] == ["20500", 1, "2021-11-25", 2]


def test_a_column_settles_how_a_schemas_type_is_written(write, reading):
    day = {"object": {"type": "string", "format": "date"}}
    how = {"schema_version": "v", "defined": [Schema(version="v", predicates={"v": day})]}
    found = reading(write("t.csv", csv(["01/02/2021", "25/11/2021"])), key="k", **how)
    assert [said.object for said in found.statements] == ["2021-02-01", "2021-11-25"]
    with pytest.raises(InvalidInput, match="Drop --text"):
        reading(write("t.csv", csv(["2021-02-01"])), key="k", text="v", **how)


@pytest.mark.parametrize("schema", [None, "staff/1"])
def test_questions_sort_and_compare_by_type(schema, repo, write):
    rows = "Ann,9000,4-Mar-21,no\nBob,10000,30-Nov-19,yes\nCy,n/a,15-Jan-23,yes\n"
    for _ in "12":
        path = write("staff.csv", f"name,salary,hired,remote\n{rows}")
        [loaded] = load(repo, path, key="name", schema_version=schema)
    assert loaded.types == {
        "name": "text",
        "salary": "number",
        "hired": "date",
        "remote": "boolean",
    }
    assert loaded.unchanged == loaded.read
    answer = repo.now().query(
        "MATCH (s) WHERE s.remote AND s.hired > date('2019-01-01') "
        "RETURN s.name, s.salary + 1 ORDER BY s.hired DESC"
    )
    assert answer.rows == [["Cy", None], ["Bob", 10001]]


@pytest.mark.parametrize(
    ("first", "then", "expected", "odd"),
    [
        ("1|2", "1|soon|007", [1, "soon", "007"], 2),
        ("1.8|1.9", "1.8|1.9|1.10", [1.8, 1.9, "1.10"], 1),
        ("1.10|1.25", "1.10|1.9", [1.1, 1.9], 0),
        ("01/02/2021|25/11/2021", "01/02/2021|03/04/2021", ["2021-02-01", "2021-04-03"], 0),
        ("01/02/2021|25/11/2021", "02/01/2021|11/25/2021", ["2021-02-01", "2021-11-25"], 0),
        ("2021-02-01", "2021-02-01|03/04/2021", ["2021-02-01", "03/04/2021"], 1),
        ("20500|01234", "20500|30500", ["20500", "30500"], 0),
        ("01/02/2021", "01/02/2021|25/11/2021", ["2021-02-01", "2021-11-25"], 0),
        ("1|2|3O", "1|2|30", [1, 2, 30], 0),
    ],
)
def test_a_later_version_keeps_what_the_first_settled(first, then, expected, odd, repo, write):
    load(repo, write("t.csv", csv(first.split("|"))), key="k")
    [loaded] = load(repo, write("t.csv", csv(then.split("|"))), key="k")
    assert (values(repo), sum(loaded.remarks.values()), loaded.retracted) == (expected, odd, 0)


def test_a_source_remembers_its_flags_and_takes_new_ones(repo, write):
    path = write("t.csv", "k,v,on\na,1,20210201\n")
    load(repo, path, key="k")
    load(repo, path, key="k", text="v", date_format="%Y%m%d")
    [again] = load(repo, path, key="k")
    assert [value for _, _, value in triples(repo.now())] == ["a", "2021-02-01", "1"]
    assert again.unchanged == 3


def test_the_fields_of_a_claim_list_take_types_too(repo, write):
    header = "subject,predicate,object,weight,since,zip\n"
    rows = "a,p,b,10,25/11/2021,01234\na,p,c,n/a,01/02/2021,20500\n"
    load(repo, write("c.csv", header + rows))
    [later] = load(repo, write("c.csv", f"{header}{rows}a,p,d,heavy,,\n"))
    assert later.unchanged == 2
    assert [claim.fields for claim in repo.now().claims()] == [
        {"weight": 10, "since": "2021-11-25", "zip": "01234"},
        {"since": "2021-02-01", "zip": "20500"},
        {"weight": "heavy"},
    ]


@given(st.lists(st.sampled_from([cell for cells in list(TYPED)[:6] for cell in cells.split("|")])))
def test_cells_that_repeat_count_as_often_as_they_stand(cells):
    records = SimpleNamespace(options=Options(), text=True, decimal_commas=False)
    together, singly = (TypeFinder(records, None, is_key=False) for _ in range(2))
    together.see_all(cells * 3)
    for cell in cells * 3:
        singly.see(cell)
    assert together.decide() == singly.decide()
