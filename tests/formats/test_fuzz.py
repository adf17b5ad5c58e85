"""A damaged file is read, or refused with a reason, and no row goes uncounted.

QUOTH_FUZZ sets the number of cases.
"""

import contextlib
import copy
import json
import os
import random
import re
from collections import Counter

import pyarrow
import pytest
from pyarrow import parquet

from manual import text_of
from quoth import QuothError, Rejected
from quoth_loaders import load, read

CASES = int(os.environ.get("QUOTH_FUZZ", "200"))
ODD = [
    *(None, True, 0, -1, 1.5, 1e308, 10**30, float("nan"), "", " ", "a", "ex:a", "_:b", "\0", "\n"),
    *("\ud800", "x" * 1100, "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "NONE"),
    *("9999-12-31T00:00:00", [], {}, [[]], [{}], [None], {"": {}}, {"$": "a", "type": "xsd:int"}),
    {"$": "1e999", "type": "xsd:double"},
    {"arrayValue": {"values": [{"intValue": "x"}]}},
    {"kvlistValue": {"values": [1]}},
    json.loads("[" * 150 + "]" * 150),
]
SCRAPS = [
    *("---\n", "+++\n", ": ", "\n", "  ", "\t", "- ", "? ", "[", "]", "{", "}", '"', "'", "#", "|"),
    *("&a ", "*a ", "<<: ", "!!set ", "!!binary ", "!!int ", "!!omap ", "!!timestamp ", "!!bool "),
    *("!!float ", "!!pairs ", "%YAML 1.1\n", ".nan", "0001-01-01T00:00:00+14:00", '"\\ud800"', "="),
    *('"\\UFFFFFFFF"', "0x", "_", "\x85", "\ufeff", "9" * 5000, "[" * 300),
]
OUTCOMES = ("created", "superseded", "unchanged", "suppressed", "outdated", "rejected")
TAG = {"key": "error", "value": True}
JAEGER_SPAN = {
    "traceID": "a1",
    "spanID": "b2",
    "operationName": "get",
    "startTime": 1,
    "duration": 2,
    "references": [{"traceID": "a1", "spanID": "c3"}],
    "processID": "p1",
    "tags": [TAG],
    "logs": [{"timestamp": 1, "fields": [TAG]}],
}
JAEGER = {"data": [{"spans": [JAEGER_SPAN], "processes": {"p1": {"serviceName": "s"}}}]}


def sample(format):
    """The manual's first file in a format."""
    section = {"otlp": "opentelemetry", "prov-json": "loading-prov"}.get(format, format)
    page = "loading.md" if format == "markdown" else "formats/other-tools.md"
    return re.search(r'title=".+?"\n(.*?)```', text_of(f"{page}#{section}"), re.S)[1]


def mutated(value, dice):
    """A copy with one or two values, at any depth, replaced, renamed or removed."""
    holder = [copy.deepcopy(value)]
    for _ in range(dice.randint(1, 2)):
        places, waiting = [], [holder]
        while waiting and len(places) < 150:
            outer = waiting.pop(0)
            for key in list(outer) if isinstance(outer, dict) else range(len(outer)):
                places.append((outer, key))
                waiting += [outer[key]] if isinstance(outer[key], dict | list) else []
        outer, key = dice.choice(places)
        if isinstance(outer, dict) and dice.random() < 0.3:
            outer[str(dice.choice(ODD))[:1100]] = outer.pop(key)
        else:
            outer[key] = copy.deepcopy(dice.choice(ODD))
    return holder[0]


def attempt(repo, path, format, case):
    """Say whether a file was read "whole", "in part" or "not at all".

    Every case is recognised and read. Some are also planned against the database.
    """
    with contextlib.suppress(QuothError):
        read(path)
    try:
        items = list(read(path, format=format).items())
    except QuothError as error:
        assert path.name in str(error) or ".parquet" in str(error)
        return "not at all"
    rejected = [item for item in items if isinstance(item, Rejected)]
    assert all(item.where and item.message for item in rejected)
    if case % 20 == 0:
        (report,) = load(repo, path, format=format, dry_run=True, skip_bad=True)
        assert report.read == sum(getattr(report, outcome) for outcome in OUTCOMES)
        assert report.rejected >= len(rejected)
        assert json.loads(report.model_dump_json())["read"] == report.read
    return "not at all" if len(rejected) == len(items) else "in part" if rejected else "whole"


def check(outcomes):
    """The first case is undamaged. Some damage leaves a file valid, and some must be noticed."""
    assert outcomes[0] == "whole"
    counts = Counter(outcomes[1:])
    assert len(outcomes) / 50 < counts["whole"] < len(outcomes) * 9 / 10, counts


@pytest.mark.parametrize("page", ["langextract", "prov-json", "otlp", "jaeger", "openlineage"])
def test_mutated_json(repo, write, page):
    dice = random.Random(page)
    value = JAEGER if page == "jaeger" else json.JSONDecoder().raw_decode(sample(page))[0]
    format = page.replace("jaeger", "otlp")
    outcomes = [attempt(repo, write("f.json", value), format, 0)]
    for case in range(CASES):
        text = json.dumps(mutated(value, dice))
        is_cut = dice.random() < 0.05
        text = text[: dice.randrange(len(text))] if is_cut else text
        outcomes.append(attempt(repo, write("f.json", text), format, case))
        assert not (is_cut and outcomes[-1] == "whole"), text
    check(outcomes)


def test_mutated_front_matter(repo, write):
    dice, pieces = random.Random(1), re.split(r"(?<=[\s\[])", sample("markdown"))
    outcomes = [attempt(repo, write("f.md", "".join(pieces)), "markdown", 0)]
    for case in range(CASES):
        text = pieces.copy()
        for _ in range(dice.randint(1, 4)):
            text.insert(dice.randrange(1, len(text)), dice.choice(SCRAPS))
        outcomes.append(attempt(repo, write("f.md", "".join(text)), "markdown", case))
    check(outcomes)


def test_mutated_graphrag(repo, tmp_path):
    dice, day = random.Random(1), "2024-01-01T00:00:00"
    claim = {"subject_id": "A", "text_unit_id": "u", "start_date": day, "end_date": day}
    tables = {
        "documents": {"id": "d", "title": "t", "text": "A met B."},
        "text_units": {"id": "u", "text": "A met B.", "document_ids": ["d"]},
        "entities": {"title": "A", "type": "PERSON", "text_unit_ids": ["u"]},
        "relationships": {"source": "A", "target": "B", "weight": 1.0, "text_unit_ids": ["u"]},
        "covariates": claim | {"type": "MET", "object_id": "B", "source_text": "met"},
    }
    outcomes = []
    for case in range(CASES // 4):
        odd = dice.choice(list(tables)) if case else None
        for name, row in tables.items():
            with contextlib.suppress(Exception):
                rows = pyarrow.Table.from_pylist([mutated(row, dice) if name == odd else row])
                parquet.write_table(rows, tmp_path / f"{name}.parquet")
        outcomes.append(attempt(repo, tmp_path, "graphrag", case))
    check(outcomes)
