"""Public data sets, checked against the answers that come with them."""

import csv
import json
import re
from collections import Counter
from datetime import datetime

import pandas
import pytest

from quoth import RowsRejected, Schema
from quoth_loaders import load


def accounted(loaded):
    outcomes = ("created", "superseded", "unchanged", "suppressed", "outdated", "rejected")
    return sum(getattr(loaded, outcome) for outcome in outcomes)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return (
            json.load(stream)["vulnerabilities"]
            if path.suffix == ".json"
            else list(csv.DictReader(stream))
        )


def cells_of(path, key):
    """A row with a surplus cell is rejected, so it says nothing."""
    cells = {}
    for row in rows_of(path):
        for column, value in () if None in row else row.items():
            value = value.strip() if isinstance(value, str) else value
            if value:
                cells[row[key].strip(), column] = value
    return cells


def as_written(claim):
    return claim.quote or (str(claim.object) if type(claim.object) is int else claim.object)


def check_history(repo, versions, key, **how):
    """Loads every version, then reads each back as of its time.

    Each is the one before plus its diff. The middle one is also listed whole.
    """
    for path, at in versions:
        [loaded] = load(repo, path, key=key, source="table", at=at, **how)
        assert accounted(loaded) == loaded.read
    cells, before = {}, 0
    for number, (path, at) in enumerate(versions):
        then = repo.as_of(at)
        changes = list(then.diff(before))
        for claim in filter(None, (change.before for change in changes)):
            del cells[claim.subject, claim.predicate]
        for claim in filter(None, (change.after for change in changes)):
            assert (claim.subject, claim.predicate) not in cells
            cells[claim.subject, claim.predicate] = as_written(claim)
        assert cells == cells_of(path, key), path.name
        if number == len(versions) // 2:
            assert {(c.subject, c.predicate): as_written(c) for c in then.claims()} == cells, (
                path.name
            )
        before = then


def check_questions(then, path, key, columns):
    """Sorting and comparing each column gives what pandas gives for the same file."""
    table = pandas.read_csv(path) if path.suffix == ".csv" else pandas.DataFrame(rows_of(path))
    for column in columns:
        values = table.set_index(key)[column].dropna()
        if not pandas.api.types.is_numeric_dtype(values):
            values = pandas.to_datetime(values, format="ISO8601").dt.date
        middle = sorted(values.tolist())[len(values) // 2]
        above = values[values > middle].rename("value").reset_index()
        expected = above.sort_values(["value", key], ascending=[False, True]).to_numpy().tolist()
        answer = then.query(
            f"MATCH (r) WHERE r.`{column}` > $middle "
            f"RETURN r.`{key}` AS key, r.`{column}` AS value ORDER BY value DESC, key",
            params={"middle": middle},
        )
        assert answer.rows == expected != [], (path.name, column)


def versions_of(data, unpacked, name, format="csv"):
    files = sorted(unpacked(f"{name}/{format}-versions.tar.xz").rglob(f"*.{format}"))
    times = [
        datetime.fromisoformat(row["committed_at"]) for row in rows_of(data / name / "versions.csv")
    ]
    return list(zip(files, times, strict=True))


@pytest.mark.slow
def test_the_sp500_as_of_each_version_equals_that_file(repo, data, unpacked):
    versions = versions_of(data, unpacked, "sp500-constituents")
    assert len(versions) == 126
    check_history(repo, versions, "Symbol", skip_bad=True)
    for path, at in versions[-25::24]:
        check_questions(repo.as_of(at), path, "Symbol", ["CIK", "Date added"])
    amd = list(repo.now().claims(subject="AMD", predicate="Name", status=None))
    left = next(claim for claim in amd if claim.status == "retracted")
    returned = amd[amd.index(left) + 1]
    assert left.ended_at < returned.recorded_at
    assert list(repo.as_of(left.ended_at).claims(subject="AMD")) == []


@pytest.mark.slow
@pytest.mark.parametrize(("format", "step"), [("csv", 1), ("json", 25)])
def test_the_kev_catalogue_as_of_each_version_equals_that_file(format, step, repo, data, unpacked):
    versions = versions_of(data, unpacked, "cisa-kev", format)
    assert len(versions) == 51
    check_history(repo, versions[::step], "cveID")
    for path, at in versions[::50]:
        check_questions(repo.as_of(at), path, "cveID", ["dateAdded", "dueDate"])


def test_the_courses_third_request_is_refused_for_its_missing_run(repo, data, write):
    text = (data / "course-receipt-per-edge" / "sample-input.md").read_text()
    requests = [
        dict(re.findall(r"\n  - (\w+): `(.*)`", part)) for part in text.split("## Write")[1:]
    ]
    scope = {"fields": {"impact_scope": {"type": "string"}}, "required": ["impact_scope"]}
    repo.define(Schema(version="v1", predicates={"caused-by": {}}))
    repo.define(Schema(version="v2", follows="v1", predicates={"caused-by": scope}))
    a, b, c = (write(f"{name}.jsonl", [row]) for name, row in zip("abc", requests, strict=True))
    load(repo, [a, b])
    with pytest.raises(RowsRejected, match=r"c\.jsonl:1: The receipt has no run"):
        load(repo, c)
    assert [
        (claim.provenance.run, claim.provenance.schema_version, claim.status)
        for claim in repo.now().claims(status=None)
    ] == [("rca3309-extract-a", "v1", "superseded"), ("rca3309-extract-b", "v2", "active")]


OPENIE = {
    "columns": {"confidence": "1", "subject": "3", "predicate": "4", "object": "5", "quote": "6"},
    "unwrap": r"\w+\((.*?),List\(.*",
}
REVERB = {"subject": "3", "predicate": "4", "object": "5", "confidence": "12", "quote": "13"}
CLAUSIE = {"subject": "2", "predicate": "3", "object": "4", "confidence": "-1"}


@pytest.mark.parametrize(
    ("system", "layout", "extractions", "objectless", "lowest"),
    [
        ("openie4", OPENIE, 9236, 489, 0.05),
        ("openie5", OPENIE, 2027, 96, 0.06),
        ("reverb", {"columns": REVERB}, 4176, 0, 0.0007),
        ("clausie", {"columns": CLAUSIE, "unwrap": '"(.*)"'}, 13951, 391, -553),
    ],
)
def test_every_carb_extraction_is_read(
    system, layout, extractions, objectless, lowest, unpacked, reading
):
    path = unpacked("carb-openie/system-outputs.tar.xz") / f"{system}_output.txt"
    found = reading(path, header=0, quoting=False, **layout)
    lines = [line for line in path.read_text().split("\n") if line.strip()]
    assert len(found.rows) + len(found.rejected) == len(lines)
    assert len(found.rows) == extractions
    assert sum(said.object is None for said in found.statements) == objectless
    assert min(said.fields["confidence"] for said in found.statements) == pytest.approx(
        lowest, rel=0.2
    )
    assert not any("List(" in said.subject or said.subject[0] == '"' for said in found.statements)


def test_a_carb_output_loads_twice_without_change(repo, unpacked):
    path = unpacked("carb-openie/system-outputs.tar.xz") / "openie5_output.txt"
    [first], [again] = (load(repo, path, header=0, quoting=False, **OPENIE) for _ in "12")
    assert accounted(first) == again.unchanged == 2027
    assert list(repo.now().diff(first.commit)) == []


@pytest.mark.slow
def test_two_models_extract_under_each_ontology_and_can_be_compared(repo, unpacked):
    root = unpacked("text2kgbench/wikidata_tekgen.tar.xz")
    read, expected, loads = Counter(), {"Vicuna-13B": set(), "Alpaca-LoRA-13B": set()}, []
    for path in sorted(root.glob("ontologies/*.json")):
        ontology = json.loads(path.read_text())
        allowed = {r["label"].strip().replace(" ", "_") for r in ontology["relations"]}
        repo.define(Schema(version=ontology["id"], predicates={name: {} for name in allowed}))
        for model, conforming in expected.items():
            [responses] = root.glob(f"baselines/{model}/llm_responses/{ontology['id']}*")
            lines = map(json.loads, responses.read_text().splitlines())
            triples = [(line["id"], *map(str.strip, t)) for line in lines for t in line["triples"]]
            good = [triple for triple in triples if all(triple) and triple[2] in allowed]
            conforming.update(good)
            how = {
                "schema_version": ontology["id"],
                "extractor": model,
                "run": model,
                "complete": True,
            }
            loads.append((responses, how | {"columns": {"source": "id"}, "skip_bad": True}))
            [loaded] = load(repo, responses, **loads[-1][1])
            assert (loaded.rejected, loaded.retracted) == (len(triples) - len(good), 0)
            read[model] += accounted(loaded)
    assert read == {"Vicuna-13B": 11_783, "Alpaca-LoRA-13B": 6_591}
    now = repo.now()
    for model, conforming in expected.items():
        claims = now.claims(run=model)
        assert {
            (c.provenance.source, c.subject, c.predicate, c.object) for c in claims
        } == conforming
    for responses, how in loads:
        load(repo, responses, **how)
    assert list(repo.now().diff(now)) == []
