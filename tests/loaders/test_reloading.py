"""A load passes over what it has read before, and that never shows in its result."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import quoth_loaders
from quoth import Correction, Provenance, Schema, Statement
from quoth.audit import audit
from quoth.erase import erase
from quoth.format.record import ranges
from quoth.graphs import drop_graph, open_graph
from quoth.ledger import Memo
from quoth.ledger.write.load import intake, memo
from quoth.review import last_confirmed
from quoth_loaders import pipeline
from story import OPEN, say, triples

BY = Provenance(run="by-hand")


@pytest.fixture(autouse=True)
def made(monkeypatch):
    """The subject of each statement that a load checks."""
    monkeypatch.setattr(memo, "FEWEST", 1)
    subjects, encode = [], intake.encode
    monkeypatch.setattr(
        intake,
        "encode",
        lambda said, *rest, **how: subjects.append(said.subject) or encode(said, *rest, **how),
    )
    return subjects


def table(repo, folder, rows, **how):
    path = folder / "parts.csv"
    path.write_text("\n".join(["sku;size;shade", *rows, ""]))
    return quoth_loaders.load(repo, path, key="sku", ignore="sku", text="size", **how)[0]


def test_only_changed_rows_are_made_into_statements(repo, tmp_path, made):
    table(repo, tmp_path, ["a;1;red", "b;1;red", "c;1;red"])
    made.clear()

    report = table(repo, tmp_path, ["b;2;red", "a;1;red", "d;1;red"])

    assert set(made) == {"b", "d"}
    counts = (report.unchanged, report.superseded, report.created, report.retracted, report.read)
    assert counts == (3, 1, 2, 2, 6)
    kept = next(repo.now().claims(subject="a"))
    assert last_confirmed(repo.now(), kept.id).run == report.run
    assert audit(repo.now()).ok


def test_an_unchanged_list_is_not_read_again(repo, tmp_path, made):
    repo.define(OPEN)
    path = tmp_path / "claims.jsonl"
    rows = [
        {
            "subject": s,
            "predicate": "cell",
            "object": 1,
            "source": s,
            "run": "r",
            "schema_version": "open",
        }
        for s in "abb"
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    quoth_loaders.load(repo, path)
    made.clear()

    (again,) = quoth_loaders.load(repo, path)
    assert (made, again.unchanged, again.read) == ([], 3, 3)
    assert last_confirmed(repo.now(), next(repo.now().claims()).id).run == "r"

    repo.retract(next(repo.now().claims()).id, Provenance(source="a", run="by-hand"))
    assert quoth_loaders.load(repo, path)[0].suppressed == 1


def test_a_carried_decimal_comma_still_settles_a_later_point(repo, tmp_path):
    number = {"cardinality": "one", "object": {"type": "number"}}
    repo.define(Schema(version="v", predicates={"size": number}))
    path = tmp_path / "parts.tsv"
    for rows in ("a\t1,5\n", "a\t1,5\nb\t1.234\n"):
        path.write_text("sku\tsize\n" + rows)
        quoth_loaders.load(repo, path, key="sku", schema_version="v")
    assert triples(repo.now()) == [("a", "size", 1.5), ("b", "size", 1234)]


def test_erasing_and_dropping_leave_no_memo(repo, tmp_path, cypher):
    memos = "MATCH (memo:QuothMemo {graph: $graph}) RETURN memo"
    table(repo, tmp_path, ["a;1;red", "b;1;red"])
    assert cypher(memos)
    erase(repo, entity="a", agent="officer", reason="asked")
    assert not cypher(memos)
    table(repo, tmp_path, ["b;1;red"])
    assert cypher(memos)
    drop_graph(repo, repo.graph)
    assert not cypher(memos)


def test_a_load_that_overtakes_a_carrying_one_is_not_missed(repo, tmp_path, monkeypatch):
    table(repo, tmp_path, ["a;1;red", "b;1;red"], source="parts")
    carry, rival = Memo.carry, tmp_path / "rival"
    rival.mkdir()

    def overtaken(*arguments):
        carried = carry(*arguments)
        monkeypatch.setattr(Memo, "carry", carry)
        table(open_graph(repo, repo.graph), rival, ["z;1;red"], source="parts")
        return carried

    monkeypatch.setattr(Memo, "carry", overtaken)
    table(repo, tmp_path, ["a;1;red", "b;2;red"], source="parts")
    assert [row for row in triples(repo.now()) if row[1] == "size"] == [
        ("a", "size", "1"),
        ("b", "size", "2"),
    ]


def test_a_claim_added_for_one_that_ended_is_not_missed_by_counting(repo, tmp_path):
    table(repo, tmp_path, ["a;1;", "b;1;"])
    claim = next(repo.now().claims(subject="a"))
    repo.revert(claim.id, claim.provenance)
    repo.record(Statement(subject="z", predicate="size", object="0"), claim.provenance)
    table(repo, tmp_path, ["b;1;", "c;1;"])
    assert triples(repo.now()) == [("b", "size", "1"), ("c", "size", "1")]


def test_another_sources_claim_is_not_counted_as_the_files_own(repo, tmp_path):
    repo.define(Schema(version="v", predicates={"*": {"cardinality": "latest", "object": {}}}))
    repo.record(say("a", "size", "1"), Provenance(source="other", run="r", schema_version="v"))
    table(repo, tmp_path, ["a;1;", "b;1;"], schema_version="v")
    receipt = next(repo.now().claims(subject="b")).provenance
    repo.record(say("z", "size", "0"), receipt)
    table(repo, tmp_path, ["a;1;", "b;1;", "c;1;"], schema_version="v")
    assert [subject for subject, _, _ in triples(repo.now())] == ["a", "b", "c"]


def test_rows_that_differ_only_in_where_a_cell_ends_are_told_apart(repo, tmp_path):
    path = tmp_path / "parts.jsonl"
    for size, shade in (("1\0", "red"), ("1", "\0red")):
        path.write_text(json.dumps({"sku": "a", "size": size, "shade": shade}))
        quoth_loaders.load(repo, path, key="sku", ignore="sku")
        assert triples(repo.now()) == [("a", "shade", shade), ("a", "size", size)]


def test_a_repeated_key_is_found_in_memory_and_on_disk(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("quoth_loaders.formats.table.keys._KEY_BYTES", 1)
    report = table(repo, tmp_path, ["a;1;", "b;1;", "a;2;", "b;2;"], skip_bad=True)
    assert [each.where for each in report.rejections] == ["parts.csv:4", "parts.csv:5"]


@given(st.sets(st.integers(0, 20)), st.sets(st.integers(0, 20)))
def test_stretches_subtract_as_sets_do(some, others):
    assert list(memo._without(ranges(some), ranges(others))) == ranges(some - others)


ROWS = ["a;1;red", "a;2;red", "b;1;red", "b;1;", "c;1;blue", "d;;", "e;1;red"]
steps = st.one_of(
    st.tuples(
        st.just("load"), st.lists(st.sampled_from(ROWS), min_size=2, max_size=5, unique=True)
    ),
    st.tuples(st.just("load"), st.none()),
    st.tuples(st.sampled_from(["supersede", "retract", "revert", "record"]), st.sampled_from("ab")),
)


@pytest.mark.slow
@settings(max_examples=4)
@given(st.lists(steps, min_size=10, max_size=14), st.booleans())
def test_a_memo_changes_no_report_and_no_claim(new_graph, tmp_path_factory, steps, complete):
    def history():
        repo, folder, rows, seen = new_graph(), tmp_path_factory.mktemp("table"), ROWS[::2], []
        for action, what in [("load", None), *steps]:
            if action == "load":
                rows = what or rows
                report = table(repo, folder, rows, complete=complete, skip_bad=True)
                seen.append(report.model_dump(exclude={"run", "replaced_corrections", "warnings"}))
            elif (claim := next(repo.now().claims(subject=what, predicate="size"), None)) is None:
                continue
            elif action == "supersede":
                repo.supersede(claim.id, Correction(object="mended"), BY)
            elif action == "record":
                repo.record(Statement(subject="e", predicate="size", object="0"), claim.provenance)
            else:
                getattr(repo, action)(claim.id, claim.provenance)
            seen.append(triples(repo.now()))
        return seen

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline, "memo_for", lambda *_: None)
        without = history()
    assert history() == without
