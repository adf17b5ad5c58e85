"""What cannot be read is neither absent nor a fact, and what would fill memory is refused."""

import bz2
import gzip
import lzma
import re
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from quoth import InvalidInput, LimitExceeded
from quoth_loaders import files, load
from story import triples


@pytest.fixture
def workbook(tmp_path):
    """Saves rows, merges ranges, and replaces patterns in the XML as other programs write it."""

    def workbook(rows, merged=(), xml=()):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "saved.xlsx")
        with (
            zipfile.ZipFile(tmp_path / "saved.xlsx") as saved,
            zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as edited,
        ):
            for name in saved.namelist():
                text = saved.read(name).decode()
                for pattern, replacement in xml:
                    text = re.sub(pattern, replacement, text)
                edited.writestr(name, text)
        return tmp_path / "t.xlsx"

    return workbook


NO_VALUE = r"<v ?/>|<v></v>"
FORMULA = [["k", "v"], ["a", "=1+1"]]


@pytest.mark.parametrize(
    ("xml", "values", "message"),
    [
        ([(NO_VALUE, "<v>2</v>")], [2], None),
        ([(NO_VALUE, "<v>0</v>"), ('fullCalcOnLoad="1"', "")], [0], None),
        ([('r="B2"', 'r="B2" t="str"')], [], None),
        ([], [], "no saved value"),
        ([(' r="[AB]2"', "")], [], "no saved value"),
        ([(NO_VALUE, "<v>0</v>")], [], "no saved value"),
        ([(NO_VALUE, "<v>#BUSY!</v>"), ('r="B2"', 'r="B2" t="e"')], [], '"#BUSY!" is a spread'),
    ],
    ids=["saved", "zero", "empty", "unsaved", "unplaced", "placeholder", "error"],
)
def test_a_formula_gives_only_a_value_that_was_calculated(xml, values, message, workbook, reading):
    found = reading(workbook(FORMULA, xml=xml), key="k")
    assert [said.object for said in found.statements] == values
    assert [(bad.subject, bad.predicate, message in bad.message) for bad in found.rejected] == (
        [("a", "v", True)] if message else []
    )


def test_an_error_value_in_csv_keeps_the_fact_that_it_hides(repo, write):
    load(repo, write("t.csv", "k,x,y\na,1,2\nb,3,4\n"), key="k")
    [loaded] = load(repo, write("t.csv", "k,x,y\na,#DIV/0!,5\n#REF!,3,4\n"), key="k", skip_bad=True)
    assert [row.where for row in loaded.rejections] == ["t.csv:2", "t.csv:3"]
    assert set(triples(repo.now())) == {
        *[("a", "k", "a"), ("a", "x", 1), ("a", "y", 5)],
        *[("b", "k", "b"), ("b", "x", 3), ("b", "y", 4)],
    }


def test_a_claim_with_an_unread_cell_is_rejected_unless_that_is_left_out(workbook, reading):
    path = workbook([["subject", "predicate", "object", "n"], ["a", "p", "b", "#N/A"]])
    [bad] = reading(path).rejected
    assert (bad.subject, bad.predicate, bad.message[:10]) == ("a", "p", 'Column "n"')
    assert reading(path, ignore="n").triples == [("a", "p", "b")]


def test_a_heading_that_cannot_be_read_refuses_the_file(workbook, reading):
    with pytest.raises(InvalidInput, match="heading of column 2 cannot be read"):
        reading(workbook([["k", "=A1", "w"], ["a", 1, 2]]), key="k")


def test_merged_cells_share_their_value_but_a_caption_does_not_spread(workbook, reading):
    rows = [["Prices"], ["k", "x", "y"], ["Europe"], ["a", "both"], ["b"], ["c", 1]]
    found = reading(workbook(rows, merged=["A1:C1", "A3:C3", "B4:C5"]), key="k")
    assert found.triples == [*((k, c, "both") for k in "ab" for c in "xy"), ("c", "x", "1")]
    assert found.remarks["merged cells were given the value of their range"] == 3


def test_nan_is_empty_at_any_depth_and_infinity_names_its_column(write, reading):
    line = '{"k": "NaN", "a": {"b": NaN, "c": [NaN, 1]}, "big": Infinity}'
    for path in (write("t.jsonl", f"{line}\n"), write("t.json", f"[{line}]")):
        found = reading(path, key="k")
        assert found.triples == [("NaN", "a", {"c": [None, 1]})]
        assert [bad.predicate for bad in found.rejected] == ["big"]


def test_a_load_that_retracts_most_of_its_source_is_refused_unless_allowed(cli, repo, write):
    cli("load", write("t.csv", "k,v\n" + "".join(f"{n},x\n" for n in range(20))), "--key", "k")
    cut, before = write("t.csv", "k,v\n0,x\n"), repo.now().commit
    assert "2 of its 40 claims" in cli("load", cut, "--key", "k", status=1).output
    for limit in ("37", "50%"):
        refusal = cli("load", cut, "--key", "k", "--max-retract", limit, status=1).output
        assert f"--max-retract is {limit}" in refusal
    assert repo.now().commit == before
    [report] = cli("load", cut, "--key", "k", "--max-retract", "38", "--json").rows
    assert (report["retracted"], report["warnings"]) == (38, [])


def _repeated(text, times):
    return pyarrow.DictionaryArray.from_arrays(pyarrow.array([0] * times), [text])


BOMBS = {
    "a repeated text": lambda: _repeated("x" * 1_500_000, 2_000),
    "a list that repeats one": lambda: pyarrow.ListArray.from_arrays(
        [0, 2_000], _repeated("x" * 1_500_000, 2_000)
    ),
    "one that comes late, in a struct": lambda: pyarrow.StructArray.from_arrays(
        [pyarrow.DictionaryArray.from_arrays([None, 0] + [1] * 2_000, ["x", "x" * 1_500_000])], "s"
    ),
    "a long text": lambda: ["x" * 6_000_000],
    "a long list": lambda: pyarrow.ListArray.from_arrays([0, 10**6], pyarrow.repeat(0, 10**6)),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_parquet_file_cannot_fill_memory(name, tmp_path, reading, monkeypatch):
    monkeypatch.setattr(files, "UNPACKED", 5_000_000)
    values, path = BOMBS[name](), tmp_path / "t.parquet"
    table = pyarrow.table({"v": values, "k": pyarrow.repeat("a", len(values))})
    pyarrow.parquet.write_table(table, path, compression="zstd", store_schema=False)
    assert path.stat().st_size < 10_000
    pool = pyarrow.default_memory_pool()
    peak = pool.max_memory()
    with pytest.raises(LimitExceeded, match=r"t\.parquet unpacks to over"):
        reading(path, key="k")
    assert pool.max_memory() < peak + 300_000_000


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_nor_can_a_compressed_file(suffix, module, repo, write, monkeypatch):
    monkeypatch.setattr(files, "UNPACKED", 100_000)
    with pytest.raises(LimitExceeded, match=r"t\.csv unpacks to over"):
        load(repo, write(f"t.csv.{suffix}", module.compress(b"k,v\n" + b"\n" * 2_000_000)), key="k")


@pytest.mark.parametrize(
    "xml",
    [("<t>a</t>", f"<t>{'a' * 20_000_000}</t>"), ('<row r="2"', '<row r="2000000000"')],
    ids=["a long text", "a distant row"],
)
def test_nor_can_a_workbook(xml, workbook, reading, monkeypatch):
    monkeypatch.setattr(files, "UNPACKED", 100_000)
    with pytest.raises(LimitExceeded, match=r"t\.xlsx"):
        reading(workbook([["k", "v"], ["a", 1]], xml=[xml]), key="k")
