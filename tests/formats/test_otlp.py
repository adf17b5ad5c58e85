"""OpenTelemetry traces as run trees."""

import json
from base64 import b64encode
from datetime import UTC, datetime

import pytest

from quoth.trace import get_run, list_runs, tree
from quoth_loaders import load

TRACE = "5b8efff798038103d269b633813fc60c"


def span(number, parent=None, **rest):
    return {
        "traceId": TRACE,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": f"step {number}",
        "startTimeUnixNano": f"170000000{number}000000000",
        "endTimeUnixNano": "1700000009000000000",
        **rest,
    }


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def run(number):
    return f"{TRACE}-{number:016x}"


def test_real_traces_have_the_trees_that_their_parent_ids_fix(repo, data, load_real):
    reports = load_real(repo, data / "otel-genai-traces")
    assert [report.runs for report in reports] == [18, 8, 96, 73, 86]
    assert reports[-1].remarks == {"parent spans are not in this file": 9}
    snapshot = repo.now()
    trees = [tree(snapshot, root.id) for root in list_runs(snapshot) if root.agent != "quoth"]
    whole = [steps for steps in trees if steps[0].status]
    shapes = {len(steps): max(step.depth for step in steps) + 1 for steps in whole}
    assert {18: 8, 8: 2, 96: 8, 73: 8}.items() <= shapes.items()
    failed = {len(steps): sum(step.status == "failed" for step in steps) for steps in whole}
    assert (failed[96], failed[73]) == (1, 1)
    assert len(trees) - len(whole) == 9
    assert sum(map(len, trees)) == 18 + 8 + 96 + 73 + 86 + 9


def test_a_parent_may_arrive_in_a_later_file(repo, write):
    load(repo, write("children.json", export(span(3, 2), span(2, 1))))
    assert [step.name for step in tree(repo.now(), run(1))] == [None, "step 2", "step 3"]
    load(repo, write("root.json", export(span(1))))
    assert [step.name for step in tree(repo.now(), run(1))] == ["step 1", "step 2", "step 3"]


def test_a_span_keeps_its_times_error_and_attributes(repo, write):
    attributes = [
        {"key": "input.value", "value": {"stringValue": "Refund order 7"}},
        {"key": "gen_ai.agent.name", "value": {"stringValue": "clerk"}},
        {"key": "tokens", "value": {"intValue": "12"}},
        {"key": "stops", "value": {"arrayValue": {"values": [{"boolValue": False}, {}]}}},
        {"key": "map", "value": {"kvlistValue": {"values": [{"key": "k", "value": {}}]}}},
    ]
    status = {"code": 2, "message": "timed out"}
    load(repo, write("t.json", export(span(1, attributes=attributes, status=status, kind=3))))
    found = get_run(repo.now(), run(1))
    assert (found.agent, found.inputs) == ("clerk", "Refund order 7")
    assert (found.status, found.error, found.seconds) == ("failed", "timed out", 8)
    assert found.started_at == datetime.fromtimestamp(1_700_000_001, UTC)
    assert found.details == {
        "kind": "client",
        "attributes": {
            "gen_ai.agent.name": "clerk",
            "tokens": 12,
            "stops": [False, None],
            "map": {"k": None},
        },
    }


def test_every_spelling_of_a_span_is_the_same_run(items, write):
    plain = span(2, 1, kind=2, status={"code": 2})
    ids = ("traceId", "spanId", "parentSpanId")
    spellings = [
        {key: b64encode(bytes.fromhex(plain[key])).decode() for key in ids},
        {key: plain[key].upper() for key in ids},
        {"kind": "SPAN_KIND_SERVER", "status": {"code": "STATUS_CODE_ERROR"}},
        {"startTimeUnixNano": int(plain["startTimeUnixNano"]), "events": None},
    ]
    expected = items(write("t.json", export(plain)))
    for spelling in spellings:
        assert items(write("t.json", export(plain | spelling))) == expected
    lines = "\ufeff" + (json.dumps(export(plain)) + "\r\n") * 2
    assert items(write("t.json", lines)) == expected


@pytest.mark.parametrize("fault", [{"spanId": "xyz"}, {"traceId": ""}, {"endTimeUnixNano": "soon"}])
def test_a_bad_span_is_placed_and_the_rest_are_read(items, write, fault):
    good, bad = items(write("t.json", export(span(1), span(2) | fault)))
    assert ([each.id for each in good], list(bad)) == ([run(1)], ["t.json:1 (span 2)"])


def test_a_circle_of_parents_is_rejected(repo, write):
    [report] = load(repo, write("t.json", export(span(1, 2), span(2, 1))), skip_bad=True)
    assert (report.runs, report.rejected) == (1, 1)
