"""Random writes, checked at every commit against a dictionary."""

from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import quoth
from story import OPEN, by, say

cell, value = st.sampled_from("abc"), st.integers(0, 2)
writes = st.one_of(
    st.tuples(st.sampled_from(["record", "supersede", "retract", "revert"]), cell, value),
    st.tuples(st.sampled_from(["complete", "partial"]), st.none(), st.dictionaries(cell, value)),
)


class Model:
    """`corrected` holds the values ended by name since the source last said something new.

    `mended` holds a cell's last correction, which comes back with the row that it corrected.
    """

    def __init__(self):
        self.cells, self.replaced, self.corrected = {}, {}, defaultdict(set)
        self.mended = {}

    def put(self, cell, value, *, by_name=False):
        old = self.cells.pop(cell, None)
        if by_name:
            self.corrected[cell].add(old)
        if by_name or value is not None:
            self.mended[cell] = value if by_name else None
        if value is not None:
            self.cells[cell], self.replaced[cell] = value, old
            self.corrected[cell] = self.corrected[cell] - {value} if by_name else set()

    def suppress(self, cell, value):
        if cell not in self.cells and self.mended.get(cell) is not None:
            self.cells[cell], self.replaced[cell] = self.mended[cell], value

    def state(self, cell, value):
        if self.cells.get(cell) != value:
            self.put(cell, value)


@settings(max_examples=12)
@given(st.lists(writes, min_size=6, max_size=16))
def test_every_commit_reads_as_the_model_stood_then(new_graph, steps):
    repo, model, seen = new_graph(), Model(), {}
    repo.define(OPEN)
    for action, cell, value in steps:
        active = cell and next(repo.now().claims(subject=cell), None)
        if action == "record":
            repo.record(say(cell, "cell", value), by())
            model.state(cell, value)
        elif cell is None:
            rows = [say(name, "cell", each) for name, each in value.items()]
            report = repo.record_many(rows, by(), complete=action == "complete", max_retract="100%")
            assert report.created + report.superseded + report.unchanged + report.suppressed == len(
                rows
            )
            held_back = 0
            for name, each in value.items():
                if each in model.corrected[name]:
                    held_back += 1
                    model.suppress(name, each)
                else:
                    model.state(name, each)
            assert report.suppressed == held_back
            for name in set(model.cells) - set(value) if action == "complete" else ():
                model.put(name, None)
        elif active is None:
            assert cell not in model.cells
        elif action == "supersede":
            repo.supersede(active.id, say(cell, "cell", value + 10), by())
            model.put(cell, value + 10, by_name=True)
        else:
            getattr(repo, action)(active.id, by())
            model.put(cell, model.replaced[cell] if action == "revert" else None, by_name=True)
            with pytest.raises(quoth.Conflict):
                repo.retract(active.id, by())
        now = repo.now()
        assert {claim.subject: claim.object for claim in now.claims()} == model.cells
        seen[now.commit] = list(now.claims(status=None))

    for commit, claims in seen.items():
        assert list(repo.as_of(commit).claims(status=None)) == claims
