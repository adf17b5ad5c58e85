"""A damaged file is read, or refused with a reason, and no row goes uncounted.

QUOTH_FUZZ sets the number of cases.
"""

import gzip
import io
import json
import os
import re
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from quoth import QuothError, Schema
from quoth_loaders import load

CASES = int(os.environ.get("QUOTH_FUZZ", "300"))
ROWS = [
    {"id": "a", "subject": "s", "predicate": "p", "object": "1,5", "status": "superseded"},
    {"id": "b", "subject": "t", "predicate": "p", "object": "2", "status": "active"},
]
SOUND = {"id": "c", "subject": "sound", "predicate": "p", "object": "3", "status": "active"}
TYPES = [{"type": name} for name in ("number", "integer", "boolean", "array", "string")]
TYPES += [{"format": "date"}, {"format": "date-time"}]
KEYS = [
    *("subject", "predicate", "object", "fields", "kind", "key", "valid_from", "valid_to", "quote"),
    *("span", "rule", "derived_from", "id", "status", "supersedes", "superseded_by", "provenance"),
    *(
        "source",
        "run",
        "schema_version",
        "confidence",
        "triples",
        "name",
        "text",
        "",
        "*",
        "\ud800",
    ),
]
WORDS = [
    *("a", "b", "v1", "v2", "active", "superseded", "retracted", "quoth/1", "*", "", " ", "[", "{"),
    *("\ud800", "\0", "9999-12-31", "0001-01-01T00:00+14:00", "1 May 2024 9:30 +99", "9" * 5000),
]
VALUES = st.recursive(
    st.sampled_from(WORDS)
    | st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("0123456789.,-+:/ eE%TZMay²٣", max_size=22),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=5,
)
RECORDS = st.lists(
    st.builds(
        dict.__or__,
        st.sampled_from(ROWS),
        st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3),
    ),
    min_size=1,
    max_size=3,
)
OPTIONS = st.sampled_from(
    [
        {},
        {"schema_version": "v1"},
        {"key": "id"},
        {"key": "id", "schema_version": "v1"},
        {"key": ["id", "subject"], "entities": "object"},
        {"header": 0, "columns": {"confidence": "-1", "source": "9"}},
        {"records": "triples", "columns": {"source": "id"}},
    ]
)


def samples():
    text = "\n".join(",".join(f'"{c}"' for c in row) for row in [ROWS[0], *map(dict.values, ROWS)])
    parquet, excel, book = io.BytesIO(), io.BytesIO(), openpyxl.Workbook()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), parquet)
    for row in [ROWS[0], *map(dict.values, ROWS)]:
        book.active.append(list(row))
    book.save(excel)
    with zipfile.ZipFile(excel) as parts:
        workbook = {name: parts.read(name) for name in parts.namelist()}
    return workbook, {
        "f.csv": text.encode(),
        "f.csv.gz": gzip.compress(text.encode(), mtime=0),
        "f.json": json.dumps({"n": {"a": 1}, "claims": ROWS}, indent=1).encode(),
        "f.jsonl": "\n".join(map(json.dumps, ROWS)).encode(),
        "f.parquet": parquet.getvalue(),
        "xl/worksheets/sheet1.xml": workbook["xl/worksheets/sheet1.xml"],
    }


WORKBOOK, SAMPLES = samples()
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 4),
        st.binary(max_size=3) | st.sampled_from([bytes([byte]) for byte in b'",;\t\n\r[]{}:\\0']),
    ),
    max_size=4,
)


def schema(declared):
    anything = {"object": declared, "fields": {"*": declared}}
    return Schema(version="v1", predicates={"*": anything})


def has_receipts(records):
    """If one row has a receipt, the rows that lack one are rightly refused."""
    return any({"provenance", "run", "schema_version", "source"} & set(each) for each in records)


def damaged(name, edits, folder):
    content = bytearray(SAMPLES[name])
    for place, cut, put in edits:
        start = int(place * len(content))
        content[start : start + cut] = put
    path = folder / ("f.xlsx" if name in WORKBOOK else name)
    if name in WORKBOOK:
        with zipfile.ZipFile(path, "w") as packed:
            for part, original in WORKBOOK.items():
                packed.writestr(part, content if part == name else original)
    else:
        path.write_bytes(content)
    return path


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(name, tmp_path, reading):
    whole = reading(damaged(name, [], tmp_path), key="id").triples
    assert {("a", "status", "superseded"), ("b", "subject", "t")} <= set(whole)
    outcomes = set()

    @settings(max_examples=CASES // len(SAMPLES))
    @given(edits=EDITS, options=OPTIONS)
    def fuzz(edits, options):
        path = damaged(name, edits, tmp_path)
        try:
            found = reading(path, **options)
        except QuothError as error:
            outcomes.add("refused")
            assert edits or options != {"key": "id"}, error
            return
        outcomes.add("read" if found.rows else "refused")
        assert all(row.where.startswith("f.") for row in found.rows + found.rejected)
        if name == "f.csv.gz" and options == {"key": "id"}:
            # It has a checksum, so damage can never change a value.
            assert found.triples == whole

    fuzz()
    assert outcomes == {"read", "refused"}


@settings(max_examples=CASES)
@given(records=RECORDS, options=OPTIONS, declared=st.sampled_from(TYPES), as_text=st.booleans())
def test_odd_values(records, options, declared, as_text, tmp_path_factory, reading):
    records = [SOUND, *records]
    path = tmp_path_factory.getbasetemp() / ("f.tsv" if as_text else "f.json")
    lines = ["\t".join(map(str, row)) for row in [records[0], *map(dict.values, records)]]
    path.write_text("\n".join(lines) if as_text else json.dumps(records), errors="replace")
    try:
        found = reading(path, defined=[schema(declared)], **options)
    except QuothError as error:
        assert options or as_text, error
        return
    if not options:
        assert has_receipts(records) or found.triples[0] == ("sound", "p", "3")
        places = {item.where for item in found.rows + found.rejected}
        passed_over = sum(
            n for remark, n in found.remarks.items() if re.search("blank|empty", remark)
        )
        assert as_text or len(places) + passed_over == len(records)


@settings(max_examples=CASES // 5)
@example(records=[ROWS[0] | {"\ud800": "a"}], options={"key": "id"})
@given(records=RECORDS, options=OPTIONS)
def test_odd_values_reach_the_ledger_and_none_vanishes(records, options, repo, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "f.json"
    path.write_text(json.dumps([SOUND, *records]))
    try:
        [done] = load(repo, path, skip_bad=True, dry_run=True, **options)
    except QuothError as error:
        assert options, error
        return
    kept = done.created + done.superseded + done.unchanged + done.suppressed + done.outdated
    assert kept + done.rejected == done.read
    assert options or done.read == 1 + len(records)
    assert options or has_receipts(records) or kept >= 1
    assert json.loads(done.model_dump_json())["read"] == done.read
