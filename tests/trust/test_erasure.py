import json

import pytest

import quoth
from quoth import Source
from quoth.audit import audit
from quoth.erase import erase, erasure
from quoth.ledger import Load, load
from quoth.ledger.write import cutting
from quoth.ledger.write.load.notes import Loading
from quoth.review import review, reviews
from story import OPEN, by, say, triples

WHO = {"agent": "privacy-desk", "reason": "request 17"}
SECRET = "patient-7731"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, repo):
    monkeypatch.setattr(erasure, "BATCH", 2)
    repo.define(OPEN)


@pytest.fixture
def stored(cypher):
    """All that the graph's nodes hold, as one text."""
    every = "MATCH (n {graph: $graph}) RETURN properties(n) AS node"
    return lambda: json.dumps(cypher(every), default=str)


def test_an_erased_claim_has_no_content_at_any_moment(repo, stored):
    fields = {"plain": SECRET, "nested": [SECRET]}
    said = say(SECRET, "knows", SECRET + "'s doctor", fields=fields, quote=SECRET, name=SECRET)
    claim = repo.record(said, by(reason=f"told by {SECRET}"))
    review(repo, claim.id, verdict="right", reviewer="owner", note=f"asked {SECRET}")

    done = erase(repo, claim=claim.id, **WHO)

    assert SECRET not in stored()
    assert (done.claims, done.system_claims, done.remaining) == (1, 1, 0)
    then, now = repo.as_of(claim.commit).get(claim.id), repo.now().get(claim.id)
    assert (then.erased, then.subject, then.fields, now.status) == (True, "", {}, "retracted")
    assert reviews(repo.now(), claim.id) == []
    (record,) = repo.now().claims(kind="system", predicate="erased")
    assert (record.provenance.agent, record.fields["why"]) == ("privacy-desk", "request 17")
    for refused in (
        lambda: repo.revert(claim.id, by()),
        lambda: erase(repo, claim=claim.id, **WHO),
    ):
        with pytest.raises(quoth.Erased):
            refused()


def test_an_entity_goes_with_every_version_of_every_mention(repo, stored):
    for value in range(3):
        repo.record(say(SECRET, "cell", value), by())
    repo.record(say("clinic", "treats", SECRET), by())
    kept = repo.record(say("clinic", "is in", "town"), by())

    assert erase(repo, entity=SECRET, **WHO).claims == 4

    assert SECRET not in stored()
    assert list(repo.now().claims(subject="clinic")) == [kept]


def test_a_source_goes_with_its_versions_claims_and_loads(repo, stored):
    for text in ("one", "two"):
        version = Source(name=f"{SECRET}.md", text=f"{SECRET} {text}", uri=f"file:{SECRET}")
        options = Load(by(version), True, version=version, own_run=text, details={"path": SECRET})
        load(repo, [say("a", "cell", f"{SECRET} {text}"), say("b", "cell", 1)], options)
    repo.retract(next(repo.now().claims()).id, by(f"{SECRET}.md", reason=SECRET))
    repo.record(say("b", "cell", 1), by("other"))

    done = erase(repo, source=f"{SECRET}.md", **WHO)

    assert SECRET not in stored()
    assert (done.claims, done.sources) == (3, 2)
    assert triples(repo.now()) == [("b", "cell", 1)]


def test_what_remains_is_listed_and_a_dry_run_lists_it_first(repo):
    report = Source(name="report", text=f"We saw {SECRET}.")
    claim = repo.record(say(SECRET, "visited", "clinic"), by(report))
    derived = repo.record(say("clinic", "busy", rule="r", derived_from=[claim.id]), by())
    quoting = repo.record(say("ward", "full", quote=SECRET.upper()), by())

    preview = erase(repo, entity=SECRET, dry_run=True, **WHO)
    assert repo.now().commit == quoting.commit
    done = erase(repo, entity=SECRET, **WHO)

    expected = {
        ("derived", derived.id),
        ("claim", quoting.id),
        ("source", claim.provenance.source_id),
    }
    assert {(each.what, each.id) for each in done.remnants} == expected
    assert preview.remnants == done.remnants


def test_other_versions_stay_unless_asked_for(repo):
    first, second, third = (repo.record(say("a", "cell", n), by()) for n in range(3))
    assert [each.id for each in erase(repo, claim=first.id, **WHO).remnants] == [second.id]
    assert erase(repo, claim=third.id, all_versions=True, **WHO).claims == 2


@pytest.mark.parametrize("what", ["claim", "entity", "source"])
@pytest.mark.parametrize("block", [False, True])
def test_a_block_keeps_later_loads_from_bringing_it_back(repo, what, block):
    said = say(SECRET, "knows", "b")
    claim = repo.record(said, by())
    target = {"claim": claim.id, "entity": SECRET, "source": "doc"}[what]
    erase(repo, **{what: target}, block=block, **WHO)

    report = repo.record_many([said], by())

    assert (report.created, report.suppressed) == ((0, 1) if block else (1, 0))
    if block:
        with pytest.raises(quoth.Erased):
            repo.record(said, by())


def test_erasure_keeps_to_its_graph(repo, new_graph):
    other = new_graph()
    other.define(OPEN)
    for each in (repo, other):
        each.record(say(SECRET, "knows", "b"), by())
    erase(repo, entity=SECRET, block=True, **WHO)
    assert len(list(other.now().claims(subject=SECRET))) == 1


def test_text_that_json_escapes_is_found_inside_nested_values(repo):
    name = 'Robert "Bob" Smith'
    repo.record(say(name, "knows", "b"), by())
    nested = repo.record(say("x", "value", {"who": name}), by())
    assert [left.id for left in erase(repo, entity=name, **WHO).remnants] == [nested.id]


def test_loading_a_blocked_file_does_not_write_its_name_again(repo, stored, monkeypatch):
    monkeypatch.setattr(cutting, "BATCH", 2)
    monkeypatch.setattr(cutting, "WHOLE", 2)
    file, rows = Source(name=SECRET, digest="1"), [say(f"s{n}", "cell", 1) for n in range(5)]
    repo.record(rows[0], by(file))
    erase(repo, source=SECRET, block=True, **WHO)

    with pytest.raises(quoth.Erased):
        load(repo, rows, Load(by(file), skip_bad=True, version=file, own_run="load-1"))
    assert SECRET not in stored()


def test_what_a_run_made_of_an_erased_answer_is_listed(repo, stored):
    answer = f"The file of {SECRET} shows a fracture of the left wrist, set in March."
    with repo.run("visit") as visit:
        with repo.run("look-up") as lookup:
            lookup.called("records-api", request="ward 3", response={"text": answer})
            lookup.outputs = {"answer": answer}
        visit.outputs = f"{SECRET}: wrist"
    copied = repo.record(say("x", "cell", "... a fracture of the LEFT\nwrist, set in"), by())
    with repo.run("unrelated") as other:
        other.outputs = "a fracture"

    done = erase(repo, source="records-api", **WHO)

    left = {(each.what, each.name or each.id) for each in done.remnants}
    assert left == {("note", "look-up"), ("note", "visit"), ("claim", copied.id)}
    for each in done.remnants:
        erase(repo, claim=each.id, **WHO)
    assert SECRET not in stored() and "wrist" not in stored()


def test_a_name_is_found_however_it_is_wrapped_or_spelled(repo):
    repo.record(say("Zoë Lindqvist-Berg", "knows", "b"), by())
    repo.record(say("Ann Lindqvist", "knows", "b"), by())
    spellings = [
        *("Zoë\nLindqvist-Berg", "ZOË \r\n  Lindqvist-\nBerg", "> Zoë\n> Lindqvist-Berg"),
        *("Zoe\u0308\u00a0Lindqvist-Berg", {"who": ["Zoë\nLindqvist-Berg"]}),
    ]
    held = [repo.record(say(f"s{n}", "value", each), by()).id for n, each in enumerate(spellings)]
    broken = repo.record(say("s", "value", "ann Lind-\nqvist"), by())
    repo.record(say("other", "value", "Zoë and Ann met a Lindqvist-Berg"), by())

    assert [left.id for left in erase(repo, entity="Zoë Lindqvist-Berg", **WHO).remnants] == held
    assert [left.id for left in erase(repo, entity="Ann Lindqvist", **WHO).remnants] == [broken.id]


@pytest.mark.parametrize("marked", [True, False], ids=["now", "by the first release"])
@pytest.mark.parametrize("cited", [f"{SECRET}.csv", "another source"])
def test_the_notes_of_an_interrupted_load_go_with_its_file(
    repo, stored, monkeypatch, marked, cited
):
    file = Source(name=f"{SECRET}.csv", digest="1")
    receipt = by(file if cited == file.name else cited)
    options = Load(receipt, version=file, own_run="load-1", details={"path": f"/home/{SECRET}"})
    mark, seen = Loading.plan, set()

    def failing_after_one_commit(self, changes):
        seen.add(changes.number)
        if len(seen) > 1:
            raise quoth.InvalidInput(f"Cannot go on with {SECRET}.")
        if marked:
            mark(self, changes)

    with monkeypatch.context() as patch, pytest.raises(quoth.InvalidInput):
        patch.setattr(cutting, "BATCH", 2)
        patch.setattr(cutting, "WHOLE", 2)
        patch.setattr(Loading, "plan", failing_after_one_commit)
        load(repo, [say(f"s{n}", "cell", 1) for n in range(5)], options)
    assert "Cannot go on" in stored()

    assert erase(repo, source=file.name, **WHO).remaining == 0
    assert SECRET not in stored()
    assert audit(repo.now()).ok
