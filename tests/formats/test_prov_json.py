"""Reading W3C PROV-JSON."""

import json
import sys
import tarfile
from collections import Counter

import pytest
import rdflib

from quoth import AmbiguousId, InvalidInput, MissingExtra, Run
from quoth.explain import why
from quoth.model.load import Row
from quoth.trace import get_run, tree
from quoth_loaders import load, read

PROV = {"prov": rdflib.PROV}


def chain(*pairs, **rest):
    """A document in which the first of each pair derives from the second."""
    links = {
        f"_:d{n}": {"prov:generatedEntity": f"ex:{new}", "prov:usedEntity": f"ex:{old}"}
        for n, (new, old) in enumerate(pairs)
    }
    return {"prefix": {"ex": "urn:example:"}, "wasDerivedFrom": links, **rest}


def behind(snapshot, id):
    return {node.claim.subject for node in why(snapshot, id).nodes[1:]}


def test_why_reaches_the_25_entities_and_11_activities_behind_the_atlas(repo, data, load_real):
    folder = data / "w3c-prov-testcases"
    pc1, primer = load_real(repo, [folder / "pc1.json", folder / "primer.json"])
    assert (pc1.format, pc1.runs, primer.runs) == ("prov-json", 15, 5)
    snapshot = repo.now()
    counts = Counter(claim.predicate for claim in snapshot.claims(source="pc1.json"))
    wanted = {"entity": 33, "used": 40, "wasGeneratedBy": 20, "wasDerivedFrom": 49}
    assert {name: counts[name] for name in wanted} == wanted

    graph = rdflib.Graph().parse(folder / "pc1.ttl")
    path = "(prov:wasDerivedFrom|prov:qualifiedDerivation/prov:entity)+"
    found = graph.query(f"SELECT ?e {{ pc1:e28 {path} ?e }}")
    entities = behind(snapshot, "pc1:e28")
    assert entities == {row.e.n3(graph.namespace_manager) for row in found}
    assert len(entities) == 25
    activities = [get_run(snapshot, id) for id in why(snapshot, "pc1:e28").runs if id != pc1.run]
    assert Counter(run.name.split()[0] for run in activities) == {
        "align_warp": 4,
        "Reslice": 4,
        "Softmean": 1,
        "Slicer": 1,
        "Convert": 1,
    }


def test_workflow_lineage_runs_through_activities(repo, data, load_real):
    paths = sorted((data / "cwlprov-runs").glob("*/*.json"))
    reports = load_real(repo, data / "cwlprov-runs")
    assert (len(reports), sum(report.runs for report in reports)) == (14, 43)
    snapshot = repo.now()
    claims = list(snapshot.claims())
    counts = Counter(claim.predicate for claim in claims)
    assert (counts["used"], counts["wasGeneratedBy"], counts["wasStartedBy"]) == (85, 35, 57)
    uris = {claim.id: claim.key.partition(" ")[2] for claim in claims if claim.key}
    step = "prov:qualifiedGeneration/prov:activity/prov:qualifiedUsage/prov:entity"
    query = f"SELECT ?new ?old {{ ?new {step} ?old FILTER (?new != ?old) }}"
    for path, report in zip(paths, reports, strict=True):
        graph = rdflib.Graph().parse(path.with_suffix(".nt"))
        assert {
            (uris[claim.id], uris[id])
            for claim in claims
            for id in claim.derived_from
            if claim.provenance.source == report.file and claim.rule == "prov:used"
        } == {(str(row.new), str(row.old)) for row in graph.query(query, initNs=PROV)}
    nested = tree(snapshot, "id:ef2d93e1-543a-499a-b22b-ba5757b91398")
    assert [step.depth for step in nested] == [0, 1, 2, 2, 1]
    assert {step.status for step in nested} == {"completed"}


def test_every_record_of_the_conformance_cases_is_read_or_reported(repo, data, tmp_path, load_real):
    with tarfile.open(data / "w3c-prov-testcases/prov-json-cases.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    paths, outcomes = sorted(tmp_path.rglob("*.json")), Counter()
    for path in paths:
        reader = read(path, format="prov-json")
        try:
            found = list(reader.items())
        except InvalidInput:
            outcomes["invalid"] += 1
            continue
        remarks = +reader.remarks
        outcomes["bundles"] += any("bundles" in remark for remark in remarks)
        left = sum(count for remark, count in remarks.items() if "records of type" in remark)
        outcomes["dictionary"] += bool(left)
        document, relations = json.loads(path.read_text()), 0
        for part in [document, *document.get("bundle", {}).values()]:
            for type in part.keys() - {"prefix", "bundle", "entity", "activity", "agent"}:
                for records in part[type].values():
                    for record in records if isinstance(records, list) else [records]:
                        members = record.get("prov:entity")
                        relations += len(members) if isinstance(members, list) else 1
        elements = [
            item
            for item in found
            if isinstance(item, Run)
            or (isinstance(item, Row) and item.statement.predicate in ("entity", "agent"))
        ]
        assert len(found) - len(elements) + left == relations, path.name
    assert (len(paths), outcomes) == (318, {"invalid": 2, "dictionary": 48, "bundles": 5})
    load_real(repo, paths[5::40], format="prov-json", skip_bad=True)


def test_a_changed_record_supersedes_itself_and_what_derives_from_it(repo, write):
    first = chain("ba", "cb", "da")
    second = first | {"entity": {"ex:b": {"prov:label": "B"}}}
    reports = [load(repo, write("p.json", version))[0] for version in (first, second, first)]
    assert [report.superseded for report in reports] == [0, 2, 2]
    assert [claim.object for claim in repo.now().history("ex:b")] == [None, "B", None]
    assert {node.claim.status for node in why(repo.now(), "ex:c").nodes} == {"active"}


def test_two_files_may_use_one_id(repo, write):
    load(repo, [write("one.json", chain("ba")), write("two.json", chain("bc"))])
    with pytest.raises(AmbiguousId, match=r"from two\.json and \w+ from one\.json"):
        why(repo.now(), "ex:b")
    claims = repo.now().claims(subject="ex:b", predicate="entity")
    assert [behind(repo.now(), claim.id) for claim in claims] == [{"ex:a"}, {"ex:c"}]


def test_a_circle_is_cut_and_counted_and_its_links_stay_as_facts(repo, write):
    [report] = load(repo, write("p.json", chain("ab", "bc", "ca")))
    assert list(report.remarks.values()) == [1]
    assert behind(repo.now(), "ex:a") == {"ex:b", "ex:c"}
    assert len(list(repo.now().claims(predicate="wasDerivedFrom"))) == 3


def test_a_long_chain_needs_no_recursion(items, write):
    good, _ = items(write("p.json", chain(*((n, n + 1) for n in range(1_200)))))
    assert sum(len(row.statement.derived_from) for row in good) == 1_200


def test_a_document_in_a_code_fence_is_recognised(items, write):
    fenced = f"```json\n{json.dumps(chain('ba'))}\n```\n"
    assert items(write("p.json", fenced)) == items(write("p.json", chain("ba")))


def test_an_undeclared_prefix_is_refused_by_name(repo, write):
    with pytest.raises(InvalidInput, match=r"p\.json is not valid PROV-JSON.*ex:b"):
        load(repo, write("p.json", chain("ba") | {"prefix": {}}))


def test_the_missing_extra_is_named(repo, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "prov", None)
    with pytest.raises(MissingExtra, match=r"quoth\[prov\]"):
        load(repo, write("p.json", chain("ba")))


def test_a_key_with_two_values_is_refused(write):
    text = '{"prefix": {"ex": "urn:x:"}, "entity": {"ex:a": {"ex:size": 1, "ex:size": @}}}'
    assert list(read(write("same.json", text.replace("@", "1"))).items())
    with pytest.raises(InvalidInput, match='"ex:size" has two values'):
        list(read(write("two.json", text.replace("@", "2"))).items())
