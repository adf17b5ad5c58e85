"""Extraction with a function of the user's own, and what all extractions share."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth import (
    Correction,
    InvalidInput,
    LimitExceeded,
    NotFound,
    Provenance,
    Schema,
    Source,
    Statement,
)
from quoth.beliefs import add_alias, beliefs
from quoth.erase import erase
from quoth.extract import calls, extract
from quoth.review import review
from quoth.undo import revert_run
from quoth_loaders import documents, load

V1 = Schema(version="v1", predicates={"needs": {}, "owner": {"cardinality": "one"}, "replaces": {}})
SAYING = re.compile(r"(\w+) (needs|owner|status|wants) (\w+)\.")
MODULE = """
from quoth import Statement

def read(text, schema):
    print("chatter")
    subject, object = text.split()
    return [Statement(subject=subject, predicate="needs", object=object, quote=object)]
"""


def read(text, schema):
    for found in SAYING.finditer(text):
        yield Statement(subject=found[1], predicate=found[2], object=found[3], quote=found[0])


def run(repo, texts=None, **how):
    sources = texts and [Source(name=name, text=text) for name, text in texts.items()]
    return extract(repo, sources, **{"schema_version": "v1", "function": read, **how})


def said(repo):
    return sorted((c.provenance.source, c.subject, c.object) for c in repo.now().claims())


@pytest.fixture(autouse=True)
def _schema(repo):
    repo.define(V1)


@settings(max_examples=4)
@given(
    st.lists(
        st.dictionaries(
            st.sampled_from(["f/a", "f/b", "f/c"]),
            st.lists(st.sampled_from(["x", "y", "z"]), unique=True, max_size=2),
            min_size=1,
        ),
        min_size=3,
        max_size=5,
    )
)
def test_after_any_edits_the_graph_says_what_the_folder_says(new_graph, versions):
    repo, before = new_graph(), {}
    repo.define(V1)
    for version in versions:
        texts = {name: " ".join(f"s needs {o}." for o in each) for name, each in version.items()}
        report = run(repo, texts, source="f")
        assert said(repo) == sorted((name, "s", o) for name, each in version.items() for o in each)
        assert report.calls == sum(bool(t) and before.get(name) != t for name, t in texts.items())
        assert report.gone == len(before.keys() - texts.keys())
        assert run(repo).calls == 0
        before = texts


def test_quotes_of_a_split_document_are_placed_in_the_whole(repo):
    filler, parts = "Filler. " * 6, []
    text = "".join(f"# Café 😀 {n}\n\ns{n} needs x. It is so. {filler}\n\n" for n in range(6))

    def reader(part, schema):
        parts.append(part)
        yield from read(part, schema)
        subject, at = SAYING.search(part)[1], part.index("Café")
        yield Statement(subject=subject, predicate="replaces", object="same", quote="It is so.")
        yield Statement(subject=subject, predicate="replaces", object="spanned", span=(at, at + 4))
        yield Statement(subject="all", predicate="owner", object="core", quote="Filler.")

    report = run(repo, {"long": text}, function=reader, chunk_size=100)
    assert (len(parts), report.created, report.rejected) == (6, 19, 0)
    for claim in repo.now().claims():
        start, end = claim.span
        assert (text[start:end], claim.quote_match) == (claim.quote or "Café", "exact")
        if claim.subject != "all":
            assert text.count("# Café", 0, end) == int(claim.subject[1]) + 1


def test_a_persons_correction_and_retraction_outlive_a_new_reading(repo):
    run(repo, {"a": "a owner x. a needs y."})
    owner, needs = repo.now().claims()
    repo.supersede(owner.id, Correction(object="core"), Provenance(run="by-hand"))
    repo.retract(needs.id, Provenance(source="a", run="by-hand"))
    report = run(repo, {"a": "a owner x. a needs y. a needs z."})
    assert (report.suppressed, said(repo)) == (2, [("a", "a", "core"), ("a", "a", "z")])
    (correction,) = repo.now().claims(predicate="owner")
    report = run(repo, {"a": "a owner edge."})
    assert report.replaced_corrections == (correction.id,)
    assert correction.id in report.warnings[0]


def test_verdicts_and_aliases_outlive_a_reading_under_a_new_schema(repo):
    run(repo, {"a": "a needs x. a needs y."})
    wrong, _ = repo.now().claims()
    review(repo, wrong.id, verdict="wrong", reviewer="desk")
    add_alias(repo, "y", "Why")
    repo.define(Schema(version="v2", follows="v1", predicates=V1.predicates))
    assert run(repo, schema_version="v2").superseded == 2
    assert [belief.object for belief in beliefs(repo.now())] == ["Why"]


def test_a_reverted_extraction_stays_undone_until_it_is_mended(repo):
    texts = {"a": "a owner x."}
    run(repo, texts)

    def broken(text, schema):
        return [Statement(subject="a", predicate="owner", object="nobody")]

    revert_run(repo, run(repo, texts, function=broken).run)
    assert run(repo, texts, function=broken).calls == 0
    assert said(repo) == [("a", "a", "x")]
    assert run(repo, texts).unchanged == 1


def test_a_rejection_in_one_document_spares_nothing_in_another(repo):
    run(repo, {"a": "s owner x.", "b": "s owner x.", "c": "s needs x."})
    report = run(repo, {"a": "s owner y. s owner z.", "b": "Nothing.", "c": "s needs y."})
    assert (report.rejected, report.retracted, report.sources) == (2, 2, 3)
    assert said(repo) == [("a", "s", "x"), ("c", "s", "y")]


def test_a_document_that_is_now_empty_costs_no_call_and_is_pointed_out(repo):
    run(repo, {"a": "a needs x."})
    report = run(repo, {"a": "\n"})
    assert (report.calls, report.retracted) == (0, 1)
    assert report.warnings[0] == "These are now empty, which retracts all that they said: a."


def test_emptying_most_documents_at_once_is_refused(repo):
    run(repo, {name: f"{name} needs x." for name in "abcd"})
    emptied = dict.fromkeys("abc", "") | {"d": "d needs x."}
    with pytest.raises(LimitExceeded, match=r"3 of 4 documents are now empty.* --max-retract 3"):
        run(repo, emptied)
    assert len(said(repo)) == 4
    assert run(repo, emptied, max_retract=3).retracted == 3


def test_pages_with_no_text_are_named(repo):
    [warning] = run(repo, {"a.pdf": "a needs x.\n\f\f\n\fThe end."}).warnings
    assert warning.endswith("need OCR, give no claims: a.pdf (page 2, 3).")


def test_documents_outside_the_named_folder_do_not_empty_it(repo):
    run(repo, {"f/a": "a needs x."}, source="f")
    with pytest.raises(InvalidInput, match="not in the folder"):
        run(repo, {"a": "a needs x."}, source="f")
    assert said(repo) == [("f/a", "a", "x")]


def test_documents_that_share_a_slot_are_committed_in_their_order(repo, monkeypatch):
    monkeypatch.setattr(calls, "_GATHER_SECONDS", 0)
    repo.define(Schema(version="tasks", predicates={"status": {"cardinality": "latest"}}))

    async def first_is_slow(text, schema):
        await asyncio.sleep(0.4 if "open" in text else 0)
        return read(text, schema)

    texts = {"1": "t status open.", "2": "t status started.", "3": "t status done."}
    run(repo, texts, schema_version="tasks", function=first_is_slow)
    assert [c.object for c in repo.now().claims(status=None)] == ["open", "started", "done"]
    assert said(repo) == [("3", "t", "done")]


def test_more_documents_than_fit_in_memory_at_once_all_arrive(repo, monkeypatch):
    monkeypatch.setattr(calls, "_WINDOW", 50_000)
    texts, told = {f"d{n}": f"s{n} needs x." for n in range(30)}, []
    report = run(repo, texts, progress=lambda *at: told.append(at))
    assert (report.created, told[-1]) == (30, (30, 30))
    assert len({claim.commit for claim in repo.now().claims()}) >= 4


def test_an_async_generator_works_even_inside_a_running_loop(repo):
    async def reader(text, schema):
        for statement in read(text, schema):
            yield statement

    async def notebook():
        return run(repo, {"a": "a needs x."}, function=reader)

    assert asyncio.run(notebook()).created == 1


def test_a_function_that_fails_is_listed_with_its_line_and_keeps_the_old_claims(repo):
    run(repo, {"a": "a needs x.", "b": "b needs x.", "c": "c needs x."})

    def reader(text, schema):
        return {"a": None, "c": ["text", *read(text, schema)]}[text[0]]

    report = run(repo, {"a": "a needs y.", "b": "b needs y.", "c": "c needs y."}, function=reader)
    failures = {each.source: each.message for each in report.failures}
    assert "must return or yield statements" in failures["a"]
    assert re.fullmatch(r"KeyError at test_functions.py:\d+: 'b'", failures["b"])
    assert (report.rejected, report.warnings[0][:24]) == (1, "c: Nothing was retracted")
    assert said(repo) == [("a", "a", "x"), ("b", "b", "x"), ("c", "c", "x"), ("c", "c", "y")]


def test_stored_texts_are_the_documents_that_were_current(repo):
    Path("notes").mkdir()
    Path("notes/a.md").write_bytes(b"\xef\xbb\xbfa needs x.\r\n")
    load(repo, "notes", source="notes")
    with repo.run() as other:
        other.called("search", request="q", response="call needs x.")
    for text in ("b needs x.", "b needs y.", "b needs x."):
        run(repo, {"b": text, "notes-2": "n needs x."})
    repo.define(Schema(version="v2", follows="v1", predicates=V1.predicates))
    assert [due.source for due in run(repo, source="notes", dry_run=True).due] == ["notes/a.md"]
    assert run(repo, schema_version="v2").sources == 3
    assert said(repo) == [("b", "b", "x"), ("notes-2", "n", "x"), ("notes/a.md", "a", "x")]
    # The file is the same source as that which `load` recorded.
    files = documents("notes", source="notes")
    assert extract(repo, files, schema_version="v2", function=read).up_to_date == 1


def test_stored_texts_of_an_unrelated_schema_are_left_alone(repo):
    run(repo, {"a": "a needs x."})
    repo.define(Schema(version="other", predicates={"status": {}}))
    report = run(repo, schema_version="other")
    assert (report.calls, said(repo)) == (0, [("a", "a", "x")])
    assert "other does not follow" in report.warnings[0]
    assert run(repo, schema_version="other", again=True).calls == 1


def test_an_erased_document_leaves_no_record_and_a_blocked_one_is_not_read(repo, cypher):
    texts = {"secret-a": "a needs x.", "secret-b": "b needs x.", "c": "c needs x."}
    run(repo, texts)
    erase(repo, source="secret-a", agent="privacy", reason="asked")
    erase(repo, source="secret-b", agent="privacy", reason="asked", block=True)
    assert "secret" not in str(cypher("MATCH (n:Claim {graph: $graph}) RETURN properties(n)"))
    report = run(repo, texts)
    assert (report.calls, said(repo)) == (1, [("c", "c", "x"), ("secret-a", "a", "x")])
    assert "blocked" in report.warnings[0]


def test_the_command_reads_files_and_lists_those_that_it_cannot(cli, repo):
    Path("docs/sub").mkdir(parents=True)
    files = {"a.md": b"a x", "sub/b.TXT": b"b x", "c.md": b"c \xe9", "d.pdf": b"%PDF", "e.png": b""}
    for name, content in files.items():
        Path("docs", name).write_bytes(content)
    Path("own_reader.py").write_text(MODULE)
    command = ("extract", "--schema", "v1", "--with", "own_reader:read")
    (report,) = cli(*command, "docs", "--source", "docs", "--json", status=1).rows
    assert said(repo) == [("docs/a.md", "a", "x"), ("docs/sub/b.TXT", "b", "x")]
    assert [each["source"] for each in report["failures"]] == ["docs/c.md", "docs/d.pdf"]
    cli(*command, "docs/c.md", "--source", "docs", "--encoding", "cp1252")
    assert len(said(repo)) == 3

    Path("other").mkdir()
    Path("other/a.md").write_text("other y")
    assert "Two documents are named" in cli(*command, "docs", "other", status=1).stderr
    cli(*command, "docs/a.md")
    assert "same name but other content" in cli(*command, "other", status=1).stderr

    Path("own_reader.py").write_text(MODULE + "# Changed.\n")
    assert "a.md: the function's module changed." in cli(*command, "docs/a.md", "--dry-run").stdout


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"function": None}, "either a model"),
        ({"model": "ollama:any"}, "either a model"),
        ({"prompt": "Be brief."}, "for a model"),
        ({"schema_version": "v9"}, "which has v1"),
        ({"parallel": 0}, "from 1 to"),
        ({"chunk_size": 5}, "at least 100"),
        ({"extractor": " "}, "must not be blank"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(repo, how, message):
    commit = repo.now().commit
    with pytest.raises((InvalidInput, NotFound), match=message):
        run(repo, {"a": "a needs x."}, **how)
    assert repo.now().commit == commit


def test_no_model_library_is_imported_until_a_model_is_called():
    code = "import sys, quoth.extract; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
