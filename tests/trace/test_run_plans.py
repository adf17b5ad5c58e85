"""Reading a run does not cost more as the graph grows."""

import pytest

from quoth.store import statements

PARAMETERS = {
    **dict.fromkeys(("graph", "run", "slot"), "x"),
    **dict.fromkeys(("as_of", "first", "last"), 1),
    **{name: ["x"] for name in ("runs", "receipts", "kinds")},
    "commits": [1],
    "roots": True,
    "agent": None,
}


def operators(plan):
    yield plan["operatorType"].split("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.parametrize(
    "name", ["family", "ancestors", "changes", "hosted", "steps", "page", "notes", "acts", "said"]
)
def test_a_statement_scans_nothing_and_keeps_no_paths(connection, driver, name):
    plan = driver.execute_query(f"EXPLAIN {statements.text(f'read/run_{name}')}", PARAMETERS)
    used = set(operators(plan.summary.plan))
    assert not [each for each in used if "Scan" in each or "Repeat" in each]
    assert "VarLengthExpand(All)" not in used
