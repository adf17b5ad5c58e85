"""Files as people, spreadsheets and programs save them."""

import bz2
import gzip
import json
import lzma
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth import InvalidInput, LimitExceeded, MissingExtra
from quoth.model import limits
from quoth_loaders.records import scanner

CSV = 'symbol,name\nMMM,3M\nNESN,"Nestlé, S.A."\n'
RECORDS = [{"symbol": "MMM", "name": "3M"}, {"symbol": "NESN", "name": "Nestlé, S.A."}]
CELLS = [("MMM", "name", "3M"), ("NESN", "name", "Nestlé, S.A.")]

SAVED = {
    "bom.csv": "\ufeff" + CSV,
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "no-final-line-end.csv": CSV.rstrip(),
    "semicolons.csv": "symbol;name\nMMM;3M\nNESN;Nestlé, S.A.\n",
    "sep-line.csv": "sep=;\nsymbol;name\nMMM;3M\nNESN;Nestlé, S.A.\n",
    "tabs.txt": "symbol\tname\nMMM\t3M\nNESN\tNestlé, S.A.\n",
    "pipes.csv": "symbol|name\nMMM|3M\nNESN|Nestlé, S.A.\n",
    "padded.csv": ' SYMBOL , name \n MMM , 3M \nNESN, "Nestlé, S.A."\n',
    "empty-rows.csv": "\n" + CSV.replace("\n", "\n,\n\n"),
    "title.csv": "Members, as of May\n\n" + CSV,
    "title-is-the-key.csv": "Symbol\n" + CSV,
    "trailing-delimiter.csv": CSV.replace("\n", ",\n"),
    "index-column.csv": ',symbol,name\n0,MMM,3M\n1,NESN,"Nestlé, S.A."\n',
    "header-again.csv": CSV.replace("NESN", "symbol,name\nNESN"),
    "t.csv.gz": gzip.compress(CSV.encode(), mtime=0),
    "t.csv.bz2": bz2.compress(CSV.encode()),
    "t.csv.xz": lzma.compress(CSV.encode()),
    "bare.json": json.dumps(RECORDS),
    "bom.json": "\ufeff" + json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"tags": ["a"], "rows": RECORDS, "count": 2}, indent=2),
    "deep.json": json.dumps({"data": {"links": [{"href": "x"}], "rows": RECORDS}}),
    "lines.jsonl": RECORDS,
    "lines.json": RECORDS,
    "list.jsonl": json.dumps(RECORDS),
    "end-to-end.json": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "no-suffix": json.dumps(RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_a_table_reads_the_same(name, write, reading):
    found = reading(write(name, SAVED[name]), key="symbol")
    assert (found.triples, found.bad) == (CELLS, {})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_by_the_flags_name_and_read_with_it(encoding, write, reading):
    path = write("t.csv", CSV.encode(encoding))
    with pytest.raises(InvalidInput, match=r"t\.csv is not utf-8 text.*--encoding"):
        reading(path, key="symbol")
    assert reading(path, key="symbol", encoding=encoding).triples == CELLS


def test_what_is_passed_over_is_counted(write, reading):
    found = reading(write("t.csv", "Members\n" + SAVED["index-column.csv"]), key="symbol")
    assert found.remarks == {
        "lines above the header were passed over": 1,
        "rows have a cell under no heading, which was left out": 2,
    }


def test_rows_are_placed_by_the_line_on_which_they_start(write, reading):
    found = reading(write("t.csv", 'k,v\r\na,"two\r\nlines"\r\n\r\nb,x\r\n'), key="k")
    assert [(row.where, row.statement.object) for row in found.rows] == [
        ("t.csv:2", "two\nlines"),
        ("t.csv:5", "x"),
    ]
    found = reading(write("t.json", json.dumps({"rows": RECORDS}, indent=1)), key="symbol")
    assert [row.where for row in found.rows] == ["t.json:3", "t.json:7"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "t.csv is empty"),
        ("t.json", "", "t.json is empty"),
        ("t.csv", "id;name\n1;x\n", 'no column "k". It has "id", "name"'),
        ("t.csv", "k,v,v\n", 't.csv:1: 2 columns are headed "v"'),
        ("t.csv", 'k,v\na,"open\nb,x\n', "t.csv:2: a quoted cell starts here"),
        ("t.csv.gz", gzip.compress(b"k,v\n" * 99, mtime=0)[:-9], "Cannot read t.csv"),
        ("t.json", '[\n{"k": 1},\n{"k": 2}', "t.json:3: the file is not valid JSON: it ends"),
        ("t.json", '{"a": [{"k": 1}], "b": [{"k": 2}]}', 'Choose with --records: "a", "b"'),
        ("t.json", '{"errors": []}', "Choose with --records"),
        ("t.json", '[{"id": 1}]', 'no column "k". It has "id"'),
        ("t.json", "[" * 100_000, "nested too deeply"),
        ("t.xlsx", "k,v\n", "not a readable Excel workbook"),
        ("t.parquet", "k,v\n", "not a readable Parquet file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(
    name, content, message, write, reading
):
    with pytest.raises(InvalidInput) as refusal:
        reading(write(name, content), key="k")
    assert message in str(refusal.value)


def test_a_bad_line_costs_only_itself(write, reading):
    found = reading(
        write("t.jsonl", '{"k": "a", "v": 1}\n{"k": \n7\n{"k": "b", "v": 2}\n'), key="k"
    )
    assert found.triples == [("a", "v", 1), ("b", "v", 2)]
    assert list(found.bad) == ["t.jsonl:2", "t.jsonl:3"]


def test_quotation_marks_can_be_ordinary_text(write, reading):
    path = write("t.tsv", 'k\tv\na\t"Heroes" by Bowie\n')
    assert "--no-quoting" in reading(path, key="k").bad["t.tsv:2"]
    assert reading(path, key="k", quoting=False).triples == [("a", "v", '"Heroes" by Bowie')]


def test_a_line_past_the_limit_is_refused(write, reading, monkeypatch):
    monkeypatch.setattr(limits, "LINE", 100)
    with pytest.raises(LimitExceeded, match=r"t\.csv:2"):
        reading(write("t.csv", "k,v\na," + "x" * 100), key="k")


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(
    values=st.lists(VALUES, max_size=5), chunk=st.integers(1, 50), indent=st.sampled_from([None, 1])
)
def test_json_reads_the_same_wherever_the_buffer_ends(
    values, chunk, indent, tmp_path_factory, reading
):
    path = tmp_path_factory.getbasetemp() / "chunks.json"
    rows = [{"k": number, "v": [value]} for number, value in enumerate(values)]
    path.write_text(json.dumps({"n": 1.25e10, "rows": rows}, indent=indent))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanner, "_CHUNK", chunk)
        found = reading(path, key="k", records="rows")
    assert found.triples == [(str(row["k"]), "v", row["v"]) for row in rows]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_excel_cells_keep_their_types_and_the_sheet_is_found(tmp_path, reading):
    rows = [
        ["Members"],
        [],
        ["Id", "zip", "n", "on", "ok"],
        [7, " 007 ", 1.5, date(2024, 5, 1), False],
    ]
    found = reading(workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], Data=rows), key="id")
    assert found.triples == [
        ("7", "zip", "007"),
        ("7", "n", 1.5),
        ("7", "on", "2024-05-01"),
        ("7", "ok", False),
    ]
    assert found.rows[0].where == "t.xlsx:4"
    assert found.remarks["other sheets were passed over"] == 1


def test_of_two_sheets_that_fit_the_user_chooses(tmp_path, reading):
    path = workbook(tmp_path / "t.xlsx", May=[["k", "v"], ["a", 1]], June=[["k", "v"], ["a", 2]])
    with pytest.raises(InvalidInput, match='--sheet: "May", "June"'):
        reading(path, key="k")
    assert reading(path, key="k", sheet="june").triples == [("a", "v", 2)]


def test_parquet_values_become_json_values(tmp_path, reading):
    columns = {
        "k": ["a"],
        "price": [Decimal("1.50")],
        "gap": [float("nan")],
        "seen": [datetime(2024, 5, 1, 9, tzinfo=UTC)],
        "tags": [["x", "y"]],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "t.parquet")
    assert reading(tmp_path / "t.parquet", key="k").triples == [
        ("a", "price", 1.5),
        ("a", "seen", "2024-05-01T09:00:00Z"),
        ("a", "tags", ["x", "y"]),
    ]


def test_claims_are_recognised_in_excel_and_parquet(tmp_path, reading):
    claim = {"subject": "a", "predicate": "p", "object": "b", "confidence": 0.5}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([claim]), tmp_path / "c.parquet")
    workbook(tmp_path / "c.xlsx", Claims=[list(claim), list(claim.values())])
    for name in ("c.parquet", "c.xlsx"):
        found = reading(tmp_path / name)
        assert (found.triples, found.statements[0].fields) == (
            [("a", "p", "b")],
            {"confidence": 0.5},
        )


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [("t.xlsx", "openpyxl", "excel"), ("t.parquet", "pyarrow", "parquet")],
)
def test_a_missing_library_names_its_extra(name, module, extra, write, reading, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtra, match=rf"quoth\[{extra}\]"):
        reading(write(name, b"\xff"))
