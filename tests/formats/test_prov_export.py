"""PROV-JSON and Turtle, read back by the `prov` and `rdflib` libraries."""

import io
import json
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from prov.model import ProvDerivation, ProvDocument, ProvEntity, ProvInvalidation, ProvStart

from quoth import InvalidInput, Source
from quoth.archive.prov import write_prov
from quoth.erase import erase
from quoth.explain import why
from quoth_loaders import load
from story import OPEN, SECOND, by, say, tell

FORMATS = {"prov-json": {"format": "json"}, "turtle": {"format": "rdf", "rdf_format": "turtle"}}
MANUAL = Path(__file__).parents[2] / "docs/formats/other-tools.md"
TERM = rdflib.Namespace("urn:quoth:term:")

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def exported(snapshot, format):
    write_prov(snapshot, file := io.BytesIO(), format)
    return file.getvalue().decode()


def document(snapshot, format):
    return ProvDocument.deserialize(content=exported(snapshot, format), **FORMATS[format])


def graph(snapshot):
    return rdflib.Graph().parse(data=exported(snapshot, "turtle"), format="turtle")


def local(name):
    return unquote(str(getattr(name, "uri", name)).rpartition(":")[2])


def derivations(read, type):
    found = read.get_records(ProvDerivation)
    typed = [each for each in found if type in map(str, each.get_asserted_types())]
    return {(local(each.args[0]), local(each.args[1])) for each in typed}


@pytest.mark.parametrize("format", FORMATS)
def test_a_supersession_is_a_revision_as_of_any_moment(repo, format):
    v1, v2 = tell(repo)
    early = exported(repo.as_of(v1.commit), format)
    repo.retract(v2.id, SECOND)
    for commit, revisions, ended in [
        (v1.commit, set(), set()),
        (v2.commit, {(v2.id, v1.id)}, {v1.id}),
        (v2.commit + 1, {(v2.id, v1.id)}, {v1.id, v2.id}),
    ]:
        read = document(repo.as_of(commit), format)
        assert derivations(read, "prov:Revision") == revisions
        assert {local(each.args[0]) for each in read.get_records(ProvInvalidation)} == ended
    assert exported(repo.as_of(v1.commit), format) == early
    assert v2.id not in early
    assert SECOND.run not in early


def test_sparql_finds_the_same_lineage_as_why(repo, data):
    load(repo, data / "w3c-prov-testcases/pc1.json")
    snapshot = repo.now()
    read, explanation = graph(snapshot), why(snapshot, "pc1:e28")
    query = f"""SELECT ?claim ?run ?source {{
        claim:{explanation.root} prov:wasDerivedFrom* ?claim .
        ?claim prov:wasGeneratedBy ?run ; prov:hadPrimarySource ?source }}"""
    claims, runs, sources = (set(map(local, part)) for part in zip(*read.query(query), strict=True))
    assert claims == {node.claim.id for node in explanation.nodes}
    assert len(claims) == 26
    assert (runs, sources) == (set(explanation.runs), {each.id for each in explanation.sources})
    counts = [
        Counter(type(record) for record in document(snapshot, format).unified().get_records())
        for format in FORMATS
    ]
    assert counts[0][ProvDerivation] == counts[1][ProvDerivation] == 144 + 49
    assert counts[0][ProvEntity] == counts[1][ProvEntity] == 144 + 1


def test_lineage_goes_on_through_an_effects_result(repo):
    repo.define(OPEN)
    intent = repo.record(say("order", "refund", kind="intent"), by())
    tried = say("order", "refund", kind="effect", rule="limit", derived_from=[intent.id])
    effect = repo.record(tried, by())
    reply = Source(name="reply", text="ok", produced_by=effect.id)
    atom = repo.record(say("order", "refunded", kind="atom", rule="mapper"), by(reply))
    query = MANUAL.read_text().split("```sparql")[1].split("```")[0].replace("ID", atom.id)
    found = {local(row.claim) for row in graph(repo.now()).query(query)}
    assert found == {node.claim.id for node in why(repo.now(), atom.id).nodes}
    assert found == {atom.id, effect.id, intent.id}


@pytest.mark.parametrize("format", FORMATS)
def test_runs_are_activities_that_their_parents_started(repo, format):
    with repo.run("request 1/a", agent="desk"), repo.run("-lookup."):
        during = repo.now()
    read = document(repo.now(), format)
    [start] = read.get_records(ProvStart)
    assert (local(start.args[0]), local(start.args[2])) == ("-lookup.", "request 1/a")
    [parent] = read.get_record(start.args[2])
    assert parent.get_startTime() <= parent.get_endTime()
    assert "completed" not in exported(during, format)


@pytest.mark.parametrize("format", FORMATS)
def test_what_was_erased_keeps_its_links_and_loses_its_text(repo, format):
    v1, v2 = tell(repo)
    erase(repo, source="PM-2117", agent="officer", reason="asked")
    text = exported(repo.as_of(v2.commit), format)
    assert "checkout-api" not in text
    assert "PM-2117" not in text
    assert derivations(document(repo.now(), format), "prov:Revision") == {(v2.id, v1.id)}


def test_an_export_loads_as_prov_json(new_graph, write):
    repo, other = new_graph(), new_graph()
    v1, v2 = tell(repo)
    load(other, write("out.json", exported(repo.now(), "prov-json")))
    reached = {node.claim.subject for node in why(other.now(), f"claim:{v2.id}").nodes}
    assert f"claim:{v1.id}" in reached


TEXT = st.text(min_size=1, max_size=8).filter(lambda text: text.strip(" \x1c\x1d\x1e\x1f").strip())
VALUES = TEXT | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)


@settings(max_examples=4)
@given(st.lists(st.tuples(TEXT, VALUES), min_size=20, max_size=20, unique_by=lambda pair: pair[0]))
def test_any_text_and_value_comes_back(new_graph, pairs):
    pairs = [*pairs, ('" . <urn:x> a """\\', "\r\n\0\u2028💊")]
    (repo := new_graph()).define(OPEN)
    repo.record_many([say(k, "value", v, fields={k: [v, None]}) for k, v in pairs], by())
    read = graph(repo.now())
    found = {str(name): claim for claim, name in read.subject_objects(TERM.subject)}
    assert {k: read.value(claim, TERM.object).toPython() for k, claim in found.items()} == dict(
        pairs
    )
    back = {}
    for entity in document(repo.now(), "prov-json").get_records(ProvEntity):
        for name, value in entity.attributes:
            if str(name).startswith("field:"):
                back[local(name)] = json.loads(value.value)[0]
    assert back == dict(pairs)


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_graph_is_an_empty_document(repo, format):
    assert list(document(repo.now(), format).get_records()) == []


def test_another_format_is_refused(repo):
    with pytest.raises(InvalidInput, match="prov-json or turtle"):
        exported(repo.now(), "xml")
