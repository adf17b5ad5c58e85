"""Documents that move, leave, are read badly, are reverted or are erased."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from quoth import (
    Correction,
    InvalidInput,
    LimitExceeded,
    Provenance,
    Schema,
    Source,
    Statement,
    query,
    usage,
)
from quoth.audit import audit
from quoth.erase import erase
from quoth.extract import extract
from quoth.model.errors import Backdated
from quoth.review import review
from quoth.undo import revert_run
from quoth_loaders import documents

FILLER = "".join(f"Line {n} says nothing at all.\n" for n in range(8))


def read(text, schema):
    for found in re.finditer(r"(\w+) (needs|owner) (\w+)\.", text):
        yield Statement(subject=found[1], predicate=found[2], object=found[3], quote=found[0])


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def run(repo, path="docs", source=None, **how):
    given = path and documents(path, source=source)
    return extract(repo, given, **{"schema_version": "v1", "function": read, **how})


def said(snapshot, **filters):
    return sorted((c.provenance.source, c.object) for c in snapshot.claims(**filters))


def found(repo, text):
    return [hit.source.name for hit in repo.now().search(text, only="sources").hits]


@pytest.fixture(autouse=True)
def _schema(repo):
    repo.define(Schema(version="v1", predicates={"needs": {}, "owner": {"cardinality": "one"}}))


def test_a_moved_document_shows_the_path_of_its_moment_and_is_corrected_as_itself(repo):
    write({"docs/a.md": "a owner x. Zebras."})
    before = run(repo).commit
    Path("docs/a.md").unlink()
    write({"docs/old/b.md": "a owner x. Zebras.", "docs/a.md": "n owner y."})
    report = run(repo)
    assert (report.calls, report.moved, report.retracted) == (1, 1, 0)
    assert said(repo.now()) == [("a.md", "y"), ("old/b.md", "x")]
    assert said(repo.as_of(before)) == [("a.md", "x")]
    assert said(repo.now(), source="a.md") == [("a.md", "y")]
    assert found(repo, "Zebras") == ["old/b.md"]

    (claim,) = repo.now().claims(source="old/b.md")
    mended = repo.supersede(claim.id, Correction(object="core"), Provenance(run="desk"))
    assert run(repo, again=True).suppressed == 1
    repo.revert(mended.id, Provenance(run="desk"))
    assert run(repo, again=True).unchanged == 2
    assert said(repo.now()) == [("a.md", "y"), ("old/b.md", "x")]
    assert [due.source for due in run(repo, None, dry_run=True, again=True).due] == [
        "old/b.md",
        "a.md",
    ]


def test_a_moved_document_is_cited_and_shown_by_its_path(repo):
    write({"docs/a.md": "a owner x. Zebras."})
    before = run(repo).commit
    Path("docs/a.md").unlink()
    write({"docs/b.md": "a owner x. Zebras.", "docs/a.md": "n owner y."})
    run(repo)
    for path, quote in (("b.md", "Zebras"), ("a.md", "n owner")):
        by = Provenance(source=path, run="desk", schema_version="v1")
        claim = repo.record(Statement(subject="q", predicate="needs", object="z", quote=quote), by)
        assert claim.quote_match == "exact"
        assert repo.now().get(claim.id).provenance.source == path
        assert next(iter(query.log(repo.now()))).sources == (path,)
    assert "b.md" not in next(iter(query.log(repo.as_of(before)))).sources
    usage.record_use(repo, "ticket", sources=["b.md"])
    unread = usage.never_consulted(repo.now())
    assert [(e.title, e.first_name) for e in unread if e.type == "source"] == [("a.md", "a.md (2)")]


@pytest.mark.parametrize(
    ("predicate", "change"),
    [("needs", {"object": "y"}), ("owner", {"object": "y"})],
)
def test_a_document_that_returns_has_its_corrections_again(repo, predicate, change):
    def standing():
        return [(c.subject, c.object, c.provenance.agent) for c in repo.now().claims()]

    text = {"docs/a.md": f"a {predicate} x."}
    write(text)
    run(repo)
    (claim,) = repo.now().claims()
    repo.supersede(claim.id, Correction(**change), Provenance(run="desk", agent="editor"))
    mended = standing()
    for _ in range(2):
        Path("docs/a.md").unlink()
        run(repo)
        assert standing() == []
        write(text)
        back = run(repo)
        assert standing() == mended
        run(repo, again=True)
        assert standing() == mended
    assert audit(repo.now()).ok
    revert_run(repo, back.run)
    assert standing() == []


def test_a_deleted_document_leaves_claims_search_and_stored_texts_and_can_return(repo):
    write({"docs/a.md": "a needs zebras.", "docs/b.log": "b needs y."})
    run(repo)
    run(repo, extractor="second")
    run(repo, "docs/b.log")
    Path("docs/a.md").unlink()
    assert run(repo, "docs/b.log").gone == 0
    report = run(repo)
    assert (report.gone, report.retracted, found(repo, "zebras")) == (1, 2, [])
    assert (run(repo, None, again=True).calls, said(repo.now())) == (1, [("b.log", "y")])
    assert run(repo).run is None
    write({"docs/a.md": "a needs zebras."})
    assert (run(repo).created, found(repo, "zebras")) == (1, ["a.md"])


def test_documents_that_a_program_passes_over_have_not_gone(repo):
    write({"docs/a.md": "a needs x.", "docs/b.md": "b needs y."})
    run(repo)
    some = [each for each in documents("docs") if each.name == "a.md"]
    assert extract(repo, some, schema_version="v1", function=read).gone == 0


def test_losing_most_of_a_folder_needs_permission(repo):
    write({f"docs/{name}.md": f"{name} needs x." for name in "abcde"})
    commit = run(repo).commit
    for name in "abc":
        Path(f"docs/{name}.md").unlink()
    with pytest.raises(LimitExceeded, match=r"3 of the 5 documents .* --max-retract 3"):
        run(repo)
    with pytest.raises(LimitExceeded):
        run(repo, max_retract=2)
    assert repo.now().commit == commit
    assert run(repo, max_retract=3).retracted == 3


def test_a_folder_retracts_nothing_that_came_from_another(repo):
    write({"reports/a.md": "a needs x.", "archive/b.md": "b needs y.", "more/c.md": "c needs z."})
    run(repo, "archive", "reports/2023")
    run(repo, "more")
    assert run(repo, "reports", "reports").gone == 0
    assert len(said(repo.now())) == 3


def test_a_namesake_from_another_folder_is_refused_unless_the_folder_has_moved(repo):
    write({"a/README.md": "a needs x.", "a/1.md": "One.", "a/2.md": "Two.", "a/3.md": "Three."})
    write({"a/4.md": "gone needs soon."})
    run(repo, "a")
    shutil.copytree("a", "b")
    write({"b/README.md": "b needs y."})
    Path("b/4.md").unlink()
    with pytest.raises(InvalidInput, match=r"a/README.md, and .*b/README.md .*--source"):
        run(repo, "b")
    shutil.rmtree("a")
    report = run(repo, "b")
    assert (report.calls, report.gone, said(repo.now())) == (1, 1, [("README.md", "y")])


def test_a_file_is_one_document_through_whichever_folder_it_is_reached(repo):
    write({"docs/2023/a.md": "old needs x.", "docs/a.md": "new needs y."})
    run(repo, "docs/2023")
    assert run(repo).calls == 1
    assert run(repo, "docs/2023").run is None
    assert run(repo, "docs/2023/a.md").run is None
    assert said(repo.now()) == [("2023/a.md", "x"), ("a.md", "y")]


def test_one_folder_can_hold_the_files_of_several_sources_in_turn(repo):
    for customer in ("acme", "zeta"):
        shutil.rmtree("download", ignore_errors=True)
        write({f"download/{customer}.md": f"{FILLER}s needs {customer}."})
        assert run(repo, "download", customer).gone == 0
    assert len(said(repo.now())) == 2


def test_a_reading_that_loses_most_of_what_the_text_still_says_fails(repo):
    write({"docs/a.md": " ".join(f"a needs x{n}." for n in range(5))})
    run(repo)
    answers = [1]

    def tired(text, schema):
        return list(read(text, schema))[: answers[0]]

    (failure,) = run(repo, function=tired).failures
    assert ("--max-retract 4" in failure.message, len(said(repo.now()))) == (True, 5)
    answers[0] = 3
    assert run(repo, function=tired).retracted == 2
    answers[0] = 0
    assert run(repo, function=tired, again=True).failed == 1
    assert run(repo, function=tired, dry_run=True).due[0].reasons == ("unfinished",)
    assert run(repo, function=tired, max_retract="100%").retracted == 3


def test_a_claim_whose_quote_only_moved_is_unchanged(repo):
    write({"docs/a.md": "a needs x. a owner y."})
    run(repo)
    write({"docs/a.md": "A preface. a needs x. a owner y."})
    report = run(repo)
    assert (report.unchanged, report.superseded) == (2, 0)


@pytest.mark.parametrize("predicate", ["needs", "owner"])
def test_a_revert_holds_until_the_text_changes(repo, predicate):
    for text in ("Redis.", "Valkey."):
        write({"docs/a.md": f"a {predicate} {text}"})
        last = run(repo)
    revert_run(repo, last.run)
    repo.define(Schema(version="v2", extends="v1", predicates={}))
    for version in ("v1", "v2"):
        run(repo, again=True, schema_version=version)
        assert said(repo.now()) == [("a.md", "Redis")]
    write({"docs/a.md": f"a {predicate} Valkey. It really does."})
    run(repo, schema_version="v2")
    assert said(repo.now()) == [("a.md", "Valkey")]


def test_a_withdrawn_text_is_not_read_until_it_changes(repo):
    write({"docs/a.md": "a needs x."})
    run(repo)
    review(repo, source="a.md", verdict="wrong", reviewer="desk")
    assert run(repo, again=True).calls == run(repo, None, again=True).calls == 0
    write({"docs/a.md": "a needs y."})
    run(repo)
    assert [belief.object for belief in repo.now().beliefs()] == ["y"]


def test_history_is_extracted_for_its_dates(repo):
    def day(year):
        return datetime(year, 1, 1, tzinfo=UTC)

    write({"docs/a.md": "a owner x."})
    run(repo, at=day(2020))
    Path("docs/a.md").rename("docs/b.md")
    run(repo, at=day(2022))
    write({"docs/b.md": "a owner y."})
    with pytest.raises(Backdated):
        run(repo, at=day(2019), function=lambda *_: pytest.exit("A call was paid for."))
    run(repo, at=day(2024))
    history = [said(repo.as_of(day(year))) for year in (2021, 2023, 2025)]
    assert history == [[("a.md", "x")], [("b.md", "x")], [("b.md", "y")]]


def test_an_erasure_covers_every_path(repo, cypher):
    write({"docs/secret-1.md": "a needs x.", "docs/other.md": "b needs y."})
    run(repo)
    Path("docs/secret-1.md").rename("docs/secret-2.md")
    run(repo)
    assert erase(repo, source="secret-2.md", agent="dpo", reason="asked", block=True).remaining == 0
    write({"docs/secret-1.md": "a needs z."})
    assert run(repo).calls == 0
    assert "secret" not in str(cypher("MATCH (n:Claim {graph: $graph}) RETURN properties(n)"))


def test_an_erasure_reaches_the_answers_kept_on_disk(repo, monkeypatch):
    def half(text, schema):
        return list(read(text, schema)) or 1 / 0

    def on_disk():
        return b"".join(file.read_bytes() for file in Path("cache/extract").iterdir())

    def leave_an_answer():
        long = Source(name="long", text=f"patient7731 needs rest.\n\n{FILLER}")
        extract(repo, [long], schema_version="v1", function=half, chunk_size=100, parallel=1)
        assert b"patient7731" in on_disk()
        repo.record(
            Statement(subject="patient7731", predicate="needs", object="x"),
            Provenance(source="desk", run="desk", schema_version="v1"),
        )

    leave_an_answer()
    erase(repo, entity="patient7731", agent="dpo", reason="asked")
    assert b"patient7731" not in on_disk()

    leave_an_answer()
    with monkeypatch.context() as another_machine:
        another_machine.setenv("QUOTH_CACHE", "elsewhere")
        erase(repo, entity="patient7731", agent="dpo", reason="asked")
    extract(repo, [Source(name="next", text="a needs x.")], schema_version="v1", function=read)
    assert b"patient7731" not in on_disk()


def test_documents_that_were_extracted_before_places_were_recorded_go_by_their_addresses(repo):
    write({f"{name}.md": f"{name[-1]} needs x." for name in ("a/1", "a/2", "a/3", "b/1", "b/4")})
    placeless = [
        Source(**dict(each))
        for given in (documents("a"), documents("a/3.md", source="third"), documents("b/4.md"))
        for each in given
    ]
    extract(repo, placeless, schema_version="v1", function=read)
    Path("a/2.md").unlink()
    assert run(repo, "b").gone == 0
    assert [due.source for due in run(repo, "a").due] == ["2.md"]


def test_a_renamed_file_that_is_named_alone_costs_no_call(repo):
    write({"a.md": "a needs x."})
    run(repo, "a.md")
    Path("a.md").rename("b.md")
    assert (run(repo, "b.md").calls, said(repo.now())) == (0, [("b.md", "x")])
