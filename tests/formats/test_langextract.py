"""langextract.jsonl was aligned by the resolver of LangExtract 1.7.1, and written by its
`io.save_annotated_documents`. The sentences and extractions are made up.
"""

import json
from pathlib import Path

import pytest

from quoth import RowsRejected, Schema
from quoth_loaders import load

SAMPLE = Path(__file__).with_name("langextract.jsonl")
DOCUMENTS = [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]


def test_spans_are_checked_against_the_text(repo, load_real):
    [report] = load_real(repo, SAMPLE)
    assert (report.format, report.sources, report.created) == ("langextract", 3, 7)
    claims = list(repo.now().claims())
    assert {(c.provenance.source, c.predicate, c.quote, c.span, c.quote_match) for c in claims} == {
        ("note-1", "dosage", "400 mg", (5, 11), "exact"),
        ("note-1", "medication", "Ibuprofen", (15, 24), "exact"),
        ("note-1", "medication", "Ibuprofen", (47, 56), "exact"),
        # The library calls this exact, but the text has "a rash".
        ("note-1", "symptom", "a Rash", (60, 66), "not_found"),
        ("note-1", "condition", "migraine", None, "not_found"),
        ("note-2", "medication", "阿司匹林", (11, 15), "exact"),
        ("note-2", "dosage", "100 mg", (16, 22), "exact"),
    }
    [symptom] = [claim for claim in claims if claim.predicate == "symptom"]
    assert symptom.fields == {"tags": ["skin", "allergy"], "alignment_status": "match_exact"}


def test_a_strict_schema_refuses_what_is_not_in_the_text(repo):
    fields = {name: {} for name in ("medication", "route", "tags")}
    repo.define(Schema(version="v1", strict=True, predicates={"*": {"fields": fields}}))
    [report] = load(repo, SAMPLE, schema_version="v1", skip_bad=True)
    assert [row.where for row in report.rejections] == [
        f"langextract.jsonl:1 (extraction {number})" for number in (4, 5)
    ]


def test_a_complete_load_ends_only_its_own_extractors_claims(repo, write):
    for extractor in ("small", "large"):
        load(repo, SAMPLE, extractor=extractor)
    again = write("again.jsonl", DOCUMENTS[1] | {"extractions": []})
    [report] = load(repo, again, extractor="small", complete=True)
    assert report.retracted == 2
    assert {c.provenance.extractor for c in repo.now().claims(source="note-2")} == {"large"}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + SAMPLE.read_text(encoding="utf-8").replace("\n", "\r\n\r\n"),
        json.dumps(DOCUMENTS, indent=2),
        "\n".join(json.dumps(document, indent=2, sort_keys=True) for document in DOCUMENTS),
    ],
    ids=["windows", "list", "pretty"],
)
def test_it_reads_the_same_however_it_was_saved(items, write, content):
    def statements(path):
        return [getattr(item, "statement", item) for item in items(path)[0]]

    assert statements(write("saved.jsonl", content)) == statements(SAMPLE)


def test_bad_lines_and_extractions_are_placed(repo, write):
    broken = DOCUMENTS[2] | {"extractions": [{"extraction_class": "c", "extraction_text": ["x"]}]}
    with pytest.raises(RowsRejected) as raised:
        load(repo, write("x.jsonl", json.dumps(broken) + '\n{"extractions": [\n'))
    assert [(row.where, row.message[:27]) for row in raised.value.rejections] == [
        ("x.jsonl:1 (extraction 1)", "Invalid extraction: extract"),
        ("x.jsonl:2", "The line is not valid JSON:"),
    ]


def test_a_stray_first_line_is_reported_and_does_not_hide_the_format(items, write):
    good, bad = items(write("x.jsonl", "```json\n" + json.dumps(DOCUMENTS[2])))
    assert ([source.name for source in good], list(bad)) == (["note-3"], ["x.jsonl:1"])


def test_a_made_up_id_does_not_make_a_new_source_of_each_run(repo, write):
    load(repo, write("first.jsonl", DOCUMENTS[1] | {"document_id": "doc_3fa85f64"}))
    [report] = load(repo, write("second.jsonl", DOCUMENTS[1] | {"document_id": "doc_0c9e21b7"}))
    assert (report.created, report.unchanged) == (0, 2)
    assert {belief.support for belief in repo.now().beliefs()} == {1}


def test_a_made_up_id_that_the_graph_has_is_kept(repo, write):
    document = DOCUMENTS[1] | {"document_id": "doc_3fa85f64"}
    load(repo, write("textless.jsonl", document | {"text": None}))
    load(repo, write("whole.jsonl", document))
    assert {claim.provenance.source for claim in repo.now().claims()} == {"doc_3fa85f64"}
