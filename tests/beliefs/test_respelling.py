"""A saying that is retyped or renamed stays the same saying, with every decision about it."""

import pytest

from quoth import Correction, Provenance, Schema, audit, beliefs, undo
from quoth.ledger import Load, Spelling, load
from quoth.model.errors import InvalidInput, SchemaViolation
from quoth.model.load import Rejected
from quoth.review import review
from story import by, say, touched

PERSON = Provenance(source="staff.csv", run="by-hand", agent="ann")
PAY = {"1": "9,000", "2": "120", "3": "77"}


class Table:
    """Loads a table of pay as text, as numbers, under its type's name, or with a renamed column."""

    def __init__(self, repo, cardinality):
        self.repo, self.typed, self.prefix, self.column, self.version = repo, False, "", "pay", "v1"
        column = {"cardinality": cardinality, "object": {}}
        repo.define(Schema(version="v1", predicates={"pay": column, "rich": {}}))
        repo.define(Schema(version="v2", extends="v1", predicates={"wage": {"was": "pay"}}))
        repo.define(Schema(version="v3", extends="v2", predicates={"salary": {"was": "wage"}}))

    def change(self, *ways):
        self.typed = self.typed or "typed" in ways
        self.prefix = "Staff/" if "prefixed" in ways else self.prefix
        if "renamed" in ways:
            self.column, self.version = "salary", "v3"

    def former(self, said):
        subjects = {said.subject, said.subject.removeprefix("Staff/")}
        objects = [said.object, said.quote or str(said.object)]
        return [said._replace(subject=s, object=o) for s in subjects for o in objects]

    def current(self, stored):
        subject, predicate, object, quote = stored
        if self.typed and object == "n/a":
            object = None
        elif self.typed and isinstance(object, str):
            object, quote = int(object.replace(",", "")), object if "," in object else None
        return Spelling(self.prefix + subject.removeprefix("Staff/"), predicate, object, quote)

    def spelled(self, cells):
        return [self.current(Spelling(key, self.column, cell)) for key, cell in cells.items()]

    def load(self, cells, *more, run="run"):
        rows = [say(*each[:3], quote=each.quote) for each in self.spelled(cells) if each.object]
        receipt = by("staff.csv", run, self.version)
        return load(self.repo, [*rows, *more], Load(receipt, True, skip_bad=True, respelling=self))

    def claim(self, key):
        (claim,) = self.repo.now().claims(subject=self.prefix + key, predicate=self.column)
        return claim

    def believes(self, cells):
        held = [b for b in beliefs.beliefs(self.repo.now()) if b.predicate != "rich"]
        assert [(b.subject, b.predicate, b.object) for b in held] == [
            each[:3] for each in self.spelled(cells)
        ]


@pytest.fixture(params=["one", "many"])
def table(repo, request):
    table = Table(repo, request.param)
    table.load(PAY)
    return table


WAYS = pytest.mark.parametrize(
    "ways", ["typed", "prefixed", "renamed", "typed prefixed renamed"], ids=lambda ways: ways
)


@WAYS
def test_a_correction_a_retraction_and_a_verdict_outlive_the_change(repo, table, ways):
    repo.supersede(table.claim("1").id, Correction(object="9,500"), PERSON)
    repo.retract(table.claim("2").id, PERSON)
    judged = table.claim("3")
    review(repo, judged.id, verdict="wrong", reviewer="ann")
    table.change(*ways.split())

    report = table.load(PAY)
    assert (report.created, report.retracted, report.suppressed) == (0, 0, 2)
    assert report.replaced_corrections == ()
    table.believes({"1": "9,500"})
    assert table.claim("1").provenance.agent == "ann"
    assert table.claim("3").supersedes == (judged.id,)
    assert [claim.id for claim in beliefs.judged_wrong(repo.now())] == [table.claim("3").id]

    before = repo.now()
    table.load(PAY)
    assert list(repo.now().diff(before)) == []

    review(repo, judged.id, verdict="unsure", reviewer="ann")
    assert (table.prefix + "3", table.column) in set(touched(before, repo.now()))
    table.believes({"1": "9,500", "3": "77"})

    correction = table.claim("1")
    assert table.load(PAY | {"1": "10"}).replaced_corrections == (correction.id,)
    table.believes({"1": "10", "3": "77"})
    assert audit.audit(repo.now()).ok


def test_changes_made_one_after_another_add_up(repo, table):
    repo.supersede(table.claim("1").id, Correction(object="9,500"), PERSON)
    review(repo, table.claim("3").id, verdict="wrong", reviewer="ann")
    for way in ("prefixed", "renamed", "typed"):
        table.change(way)
        assert table.load(PAY).retracted == 0
        table.believes({"1": "9,500", "2": "120"})


def test_a_carried_correction_still_beats_another_source(repo):
    table = Table(repo, "one")
    table.load(PAY)
    repo.supersede(table.claim("1").id, Correction(object="9,500"), PERSON)
    table.change("typed", "prefixed")
    table.load(PAY)
    repo.record(say("Staff/1", "pay", 1), by("rumour", schema_version="v1"))
    (held,) = beliefs.beliefs(repo.now(), subject="Staff/1")
    assert (held.object, held.decided_by) == (9500, "correction")


def test_a_value_that_changes_with_its_spelling_is_another_saying(repo, table):
    review(repo, table.claim("3").id, verdict="wrong", reviewer="ann")
    table.change("typed", "prefixed")
    table.load(PAY | {"3": "78"})
    table.believes(PAY | {"3": "78"})


def test_a_judged_saying_that_comes_back_in_a_new_spelling_is_still_judged(repo, table):
    review(repo, table.claim("3").id, verdict="wrong", reviewer="ann")
    table.load({"1": "9,000", "2": "120"})
    table.change("typed", "prefixed")
    table.load(PAY)
    table.believes({"1": "9,000", "2": "120"})


def test_a_typed_cell_that_is_saved_in_another_way_is_unchanged(table):
    table.change("typed")
    table.load(PAY)
    assert table.load(PAY | {"1": "9000"}).unchanged == 3


def test_the_correction_of_a_placeholder_outlives_its_claim(repo, table):
    cells = PAY | {"2": "n/a", "3": "n/a"}
    table.load(cells)
    repo.supersede(table.claim("2").id, Correction(object="5"), PERSON)
    table.change("typed", "prefixed")
    for _ in range(2):
        table.load(cells)
        table.believes({"1": "9,000", "2": "5"})


def test_a_rejected_row_keeps_its_claims_in_their_old_spelling(repo, table):
    table.change("prefixed", "renamed")
    bad = Rejected(where="row 3", message="Bad.", subject="Staff/3", predicate="salary")
    assert table.load({"1": "9,000", "2": "120"}, bad).retracted == 0


def test_reverting_the_change_keeps_the_decisions_too(repo, table):
    repo.supersede(table.claim("1").id, Correction(object="9,500"), PERSON)
    review(repo, table.claim("3").id, verdict="wrong", reviewer="ann")
    table.change("typed", "prefixed")
    table.load(PAY, run="typing")
    undo.revert_run(repo, "typing")
    table.typed, table.prefix = False, ""
    table.believes({"1": "9,500", "2": "120"})


def test_a_verdict_and_a_preference_reach_any_source_under_the_new_name(repo):
    table = Table(repo, "one")
    table.load(PAY)
    review(repo, table.claim("3").id, verdict="wrong", reviewer="ann", any_source=True)
    beliefs.prefer(repo, sources="hr", predicate="pay")
    for source, key, pay in [("hr", "3", "77"), ("hr", "4", "1"), ("rumour", "4", "2")]:
        repo.record(say(key, "salary", pay), by(source, schema_version="v3"))
    held = beliefs.beliefs(repo.now(), predicate="salary")
    assert [(b.subject, b.object, b.decided_by) for b in held] == [("4", "1", "preference")]


def test_a_single_record_supersedes_the_claim_under_the_old_name(repo, table):
    old = table.claim("2")
    new = repo.record(say("2", "salary", "120"), by("staff.csv", schema_version="v3"))
    assert (new.supersedes, new.restores) == ((old.id,), old.id)


@pytest.mark.parametrize("decide", ["verdict", "correction", "retraction"])
def test_a_schema_may_not_drop_a_decided_predicate_in_silence(repo, decide):
    table = Table(repo, "one")
    table.load(PAY)
    repo.define(Schema(version="undecided", follows="v1", predicates={"rich": {}}))
    id = table.claim("1").id
    if decide == "verdict":
        review(repo, id, verdict="right", reviewer="ann")
    elif decide == "correction":
        repo.supersede(id, Correction(object="1"), PERSON)
    else:
        repo.retract(id, PERSON)
    with pytest.raises(SchemaViolation, match=r'"pay" \(1\).*`was: pay`.*`drops: \[pay\]`'):
        repo.define(Schema(version="silent", follows="v1", predicates={"rich": {}}))
    repo.define(Schema(version="undecided", follows="v1", predicates={"rich": {}}))
    repo.define(Schema(version="renames", follows="v1", predicates={"fee": {"was": "pay"}}))
    dropped = repo.define(Schema(version="drops", extends="v1", drops=["pay"], predicates={}))
    assert list(dropped.predicates) == ["rich"]


@pytest.mark.parametrize(
    "parts",
    [
        {"predicates": {"a": {"was": "b"}, "b": {}}},
        {"predicates": {"a": {"was": "c"}, "b": {"was": "c"}}},
        {"predicates": {"a": {}}, "drops": ["a"]},
        {"predicates": {"*": {"was": "a"}}},
    ],
)
def test_an_old_name_means_one_thing(parts):
    with pytest.raises(InvalidInput):
        Schema(version="v", **parts)
