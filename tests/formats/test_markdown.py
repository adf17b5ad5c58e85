"""Documents as sources, and their front matter as claims."""

import tarfile

import pytest
import yaml

from quoth import InvalidInput, LimitExceeded, Provenance, RowsRejected, Schema, Statement
from quoth.model.load import Row
from quoth_loaders import load
from story import OPEN, triples

ENTRY = "---\nid: 007\ntitle: Hub is down\ntags: [hub, dns]\n---\n\nThe hub was down.\n"
SAID = [("007", "title", "Hub is down"), ("007", "tags", "hub"), ("007", "tags", "dns")]


@pytest.fixture
def said(items, write):
    def said(content, **options):
        good, bad = items(write("a.md", content), **options)
        statements = [item.statement for item in good if isinstance(item, Row)]
        return bad or [(s.subject, s.predicate, s.object) for s in statements]

    return said


def test_garden_entries_load_with_their_own_ids(repo, data, load_real):
    [report] = load_real(repo, data / "hortora-garden/entries")
    assert (report.format, report.sources) == ("markdown", 6)
    odd = repo.now().claims(source="GE-20260803-addIn-after-setIn.md")
    assert {(c.subject, c.predicate, c.object) for c in odd} == {
        ("GE-20260803-b7f4a2", "domain", "tools"),
        ("GE-20260803-b7f4a2", "type", "gotcha"),
        ("GE-20260803-b7f4a2", "tags", "yaml, npm, CST, parseDocument, addIn, setIn"),
    }
    entry = {c.predicate: c.object for c in repo.now().claims(subject="GE-20260422-70b817")}
    assert (entry["score"], entry["verified"], entry["submitted"]) == (10, True, "2026-04-22")


def test_plain_documents_are_sources_to_quote_from(repo, data, load_real):
    folder, name = data / "mybinder-incidents", "2018-01-18-ssl-outdated.md"
    [report] = load_real(repo, folder)
    assert (report.sources, report.read) == (16, 0)
    repo.define(OPEN)
    receipt = Provenance(source=name, run="reading", schema_version="open")
    heading = (folder / name).read_text().splitlines()[0]
    claims = [
        repo.record(Statement(subject=quote, predicate="p", quote=quote), receipt)
        for quote in (heading, "The moon fell.")
    ]
    assert [claim.quote_match for claim in claims] == ["exact", "not_found"]


@pytest.mark.slow
def test_each_version_of_the_postmortems_is_the_state_at_its_commit(
    repo, data, tmp_path, load_real
):
    with tarfile.open(data / "postmortems-app/versions.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    *earlier, last = folders = sorted(tmp_path.iterdir())
    reports = [load(repo, folder, source="postmortems")[0] for folder in earlier]
    reports += load_real(repo, last, source="postmortems")
    assert [report.sources for report in reports] == [173, 173, 172, 207, 169]
    texts = ("url", "company", "title", "product", "categories", "keywords", "summary")
    for folder, report in zip(folders, reports, strict=True):
        expected = set()
        for path in folder.iterdir():
            record = yaml.load(path.read_text().split("---\n")[1], yaml.BaseLoader)
            for key in texts:
                values = record.get(key) or []
                values = values if isinstance(values, list) else [values]
                expected |= {(record["uuid"], key, value) for value in values if value}
        then = repo.as_of(report.commit).claims()
        found = {(c.subject, c.predicate, str(c.object)) for c in then if c.predicate in texts}
        assert found == expected
    assert len(list(repo.as_of(reports[2].commit).claims(predicate="title"))) == 115


def test_a_changed_value_supersedes_and_a_dropped_member_is_retracted(repo, write):
    load(repo, write("a.md", ENTRY))
    [report] = load(repo, write("a.md", ENTRY.replace("is down", "was down").replace(", dns", "")))
    assert (report.superseded, report.retracted, report.unchanged) == (1, 1, 1)


def test_folders_are_versions_of_one_another_only_under_one_source(repo, write, tmp_path):
    write("one/a.md", ENTRY)
    write("two/b.md", "---\ntitle: B\n---\n")
    assert [r.retracted for r in load(repo, [tmp_path / "one", tmp_path / "two"])] == [0, 0]
    named = load(repo, [tmp_path / name for name in ("one", "two", "one")], source="notes")
    assert [(report.created, report.retracted) for report in named] == [(3, 0), (1, 3), (3, 1)]


def test_a_document_may_leave_its_folder_but_may_not_be_cut_short(repo, write):
    write("notes/b.md", "---\ntitle: B\n---\n")
    path = write("notes/a.md", ENTRY)
    load(repo, path.parent)
    path.write_text("")
    with pytest.raises(LimitExceeded, match=r"a\.md with 0 of its 3 claims"):
        load(repo, path.parent)
    path.unlink()
    assert [report.retracted for report in load(repo, path.parent)] == [3]


def test_a_broken_document_keeps_its_claims(repo, write, tmp_path):
    write("notes/a.md", ENTRY)
    load(repo, tmp_path / "notes", source="notes")
    write("notes/a.md", ENTRY.replace("dns]", "dns"))
    with pytest.raises(RowsRejected, match=r"a\.md:5: The front matter is not valid YAML"):
        load(repo, tmp_path / "notes", source="notes")
    load(repo, tmp_path / "notes", source="notes", skip_bad=True)
    assert triples(repo.now()) == sorted(SAID, key=repr)


def test_a_wider_schema_supersedes_the_narrow_ones_claims(repo, write):
    one = {"cardinality": "one", "object": {"type": "string"}}
    repo.define(Schema(version="v1", predicates={"title": one}))
    repo.define(Schema(version="v2", follows="v1", predicates={"title": one, "tags": {}}))
    path = write("a.md", ENTRY.replace("Hub is down", "1.10"))
    [narrow] = load(repo, path, schema_version="v1", skip_bad=True)
    [wide] = load(repo, path, schema_version="v2")
    assert (narrow.created, narrow.rejected, wide.superseded, wide.created) == (1, 2, 1, 2)
    assert triples(repo.now(), predicate="title") == [("007", "title", "1.10")]


def test_a_readme_beside_data_does_not_hide_the_data(repo, write, tmp_path):
    write("in/README.md", "# Claims\n")
    write("in/c.jsonl", {"subject": "a", "predicate": "p", "object": "b"})
    assert [report.format for report in load(repo, tmp_path / "in")] == ["markdown", "claims"]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + ENTRY,
        ENTRY.replace("\n", "\r\n"),
        ENTRY.replace("\n", "\r"),
        ENTRY.replace("\n", " \n"),
        "\n\n" + ENTRY,
        ENTRY.replace("]\n---", "]\n..."),
        ENTRY.partition("\n\n")[0],
        '+++\nid = "007"\ntitle = "Hub is down"\ntags = ["hub", "dns"]\n+++\n',
    ],
)
def test_a_document_reads_the_same_however_it_was_saved(said, content):
    assert said(content) == SAID


def test_values_are_read_as_yaml_1_2(said):
    found = said("---\ncountry: NO\nat: 1:30\non: 2024-05-01T10:00:00+02:00\nn: 0\n---\n")
    assert [(key, value) for _, key, value in found] == [
        ("country", "NO"),
        ("at", "1:30"),
        ("on", "2024-05-01T08:00:00Z"),
        ("n", 0),
    ]


@pytest.mark.parametrize("content", ["", "---\n\nA rule, then text.\n", "---\nText\n---\nMore\n"])
def test_a_horizontal_rule_is_not_front_matter(said, content):
    assert said(content) == []


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("---\na: 1\na: 2\n---\n", 3, "duplicate key"),
        ("---\na: 1\ntitle: Outage: part two\n---\n", 3, "quotation marks"),
        ("---\na: 1\n\nText\n", 1, "never ends"),
        ("---\na: 2024-13-45\n---\n", 2, "month"),
        ("---\nid: [a, b]\n---\n", 2, "one value"),
        ("---\na: !!python/object/apply:print [x]\n---\n", 2, "constructor"),
        ("---\na: &a [1]\nb: [" + "*a," * 17 + "]\n---\n", 2, "aliases"),
        ("---\na: &a [*a]\n---\n", 2, "too deeply"),
    ],
)
def test_bad_front_matter_is_refused_with_its_line(said, content, line, message):
    assert message in said(content)[f"a.md:{line}"]


def test_key_names_the_subject(said):
    assert said(ENTRY, format="markdown", key="Title")[0] == ("Hub is down", "id", "007")
    assert 'no "slug"' in said(ENTRY, format="markdown", key="slug")["a.md:2"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(said, encoding):
    with pytest.raises(InvalidInput, match="--encoding"):
        said(ENTRY.encode(encoding))
    assert said(ENTRY.encode(encoding), encoding=encoding) == SAID
