"""Microsoft GraphRAG's output folder."""

from collections import Counter, defaultdict
from datetime import UTC, datetime

import pyarrow
import pytest
from pyarrow import parquet

from quoth import InvalidInput
from quoth.explain import why
from quoth.explain.forward import citing, taken_from
from quoth_loaders import load
from story import triples


@pytest.fixture(scope="module")
def carol(new_graph, data, load_real):
    """The snapshot, and a function that gives a table's rows."""
    repo, folder = new_graph(), data / "graphrag-christmas-carol"
    [report] = load_real(repo, folder)
    assert (report.format, report.created) == ("graphrag", 42 + 529 + 978 + 406)
    return repo.now(), lambda name: parquet.read_table(folder / f"{name}.parquet").to_pylist()


def resting(table, name, column):
    """The units that each record rests on, by its number, from the units' side of the link."""
    numbers = {row["id"]: row["human_readable_id"] for row in table(name)}
    units = defaultdict(set)
    for unit in table("text_units"):
        for id in unit[column] or ():
            units[numbers[id]].add(unit["id"][:12])
    return units


def covariates(snapshot):
    claims = snapshot.claims(kind=["fact", "candidate"])
    return [claim for claim in claims if claim.predicate not in ("is-a", "related-to")]


def test_each_relationship_leads_back_to_every_unit_that_it_rests_on(carol):
    snapshot, table = carol
    expected = resting(table, "relationships", "relationship_ids")
    units = {atom.id: atom.object for atom in snapshot.claims(kind="atom")}
    links = {c.fields["human_readable_id"]: c for c in snapshot.claims(predicate="related-to")}
    assert {n: {units[id] for id in link.derived_from} for n, link in links.items()} == expected
    assert sum(len(link.derived_from) > 1 for link in links.values()) == 68
    widest = max(expected, key=lambda number: len(expected[number]))
    evidence = [source for source in why(snapshot, links[widest].id).sources if source.evidence]
    assert {source.name.rpartition("#")[2] for source in evidence} == expected[widest]


def test_each_claim_cites_its_unit_and_its_quote_is_marked(carol):
    snapshot, table = carol
    claims = {claim.fields["human_readable_id"]: claim for claim in covariates(snapshot)}
    cited = {n: {c.provenance.source.rpartition("#")[2]} for n, c in claims.items()}
    assert cited == resting(table, "covariates", "covariate_ids")
    texts = {unit["id"]: unit["text"] for unit in table("text_units")}
    for row in table("covariates"):
        claim = claims[row["human_readable_id"]]
        if claim.quote:
            exact = row["source_text"] in texts[row["text_unit_id"]]
            assert (claim.quote_match == "exact") == exact
    marks = Counter(claim.quote_match for claim in claims.values())
    assert marks["not_found"] + marks["whitespace"] > len(claims) / 2


def test_none_means_absent(carol):
    claims = covariates(carol[0])
    assert sum(claim.object is None for claim in claims) == 324 + 25


def test_what_the_model_doubted_is_no_fact(carol):
    assert Counter((c.fields.get("status"), c.kind) for c in covariates(carol[0])) == {
        ("TRUE", "fact"): 356,
        (None, "fact"): 27,
        ("SUSPECTED", "candidate"): 21,
        ("FALSE", "candidate"): 2,
    }


def test_a_claim_dated_to_one_day_holds_for_that_day(carol):
    day = datetime(2007, 12, 24, tzinfo=UTC)
    ends = [claim.valid_to for claim in covariates(carol[0]) if claim.valid_from == day]
    assert ends == [day.replace(day=25)] * 5


@pytest.fixture
def index(tmp_path):
    """Writes a small index whose one relationship rests on these units."""

    def index(units, prefix="", rests=None):
        link = {"source": "A", "target": "B", "text_unit_ids": rests or list(units)}
        tables = {
            "text_units": [{"id": id, "text": text} for id, text in units.items()],
            "relationships": [link],
            "communities": [{"id": "c"}],
        }
        for name, rows in tables.items():
            parquet.write_table(
                pyarrow.Table.from_pylist(rows), tmp_path / f"{prefix}{name}.parquet"
            )
        return tmp_path

    return index


def test_a_new_index_supersedes_the_old_and_can_go_back(repo, index):
    versions = [{"u1": "A met B."}, {"u1": "A met B!", "u2": "B left A."}, {"u1": "A met B."}]
    reports = [load(repo, index(units), complete=True)[0] for units in versions]
    counts = [(r.created, r.superseded, r.retracted) for r in reports]
    assert counts == [(2, 0, 0), (1, 2, 0), (0, 2, 1)]
    [link] = repo.now().claims()
    assert [repo.now().get(id).status for id in link.derived_from] == ["active"]


def test_the_older_file_names_are_read_and_other_tables_are_named(repo, index):
    [report] = load(repo, index({"u1": "A met B."}, "create_final_"))
    assert triples(repo.now()) == [("A", "related-to", "B")]
    assert report.remarks == {"tables were passed over (communities)": 1}


def test_a_link_to_a_missing_unit_is_reported(items, index):
    _, bad = items(index({"u1": "A met B."}, rests=["u9"]))
    assert bad == {"relationships.parquet:1": 'The text unit "u9" is not in text_units.parquet.'}


def test_another_folder_is_refused(repo, tmp_path):
    with pytest.raises(InvalidInput, match="not the output folder of GraphRAG"):
        load(repo, tmp_path, format="graphrag")


def test_all_that_was_taken_from_a_passage_or_the_book_is_listed(cli, repo, data):
    parquet = pytest.importorskip("pyarrow.parquet")
    folder = data / "graphrag-christmas-carol"
    cli("load", folder)
    now = repo.now()
    unit = parquet.read_table(folder / "text_units.parquet").to_pylist()[1]
    (atom,) = now.claims(kind="atom", object=unit["id"][:12])
    passage = atom.provenance.source
    everything = list(now.claims(kind=None))
    direct = [c for c in everything if c.provenance.source == passage]
    derived = [c for c in everything if atom.id in c.derived_from and c not in direct]
    assert direct and derived
    assert list(citing(now, passage)[0]) == direct
    first, total = taken_from(now, passage, limit=3)
    assert (list(first), total) == (derived[:3], len(derived))
    book = passage.partition("#")[0]
    assert citing(now, book)[1] + taken_from(now, book)[1] == len(everything)


def test_rows_that_the_model_left_blank_are_counted(repo, tmp_path):
    tables = {
        "text_units": {"id": ["u1"], "text": ["Ada works."]},
        "entities": {"title": ["ADA", ""], "type": ["PERSON", ""]},
        "relationships": {"source": ["ADA", "ADA"], "target": [" ", None]},
        "covariates": {"subject_id": [None], "text_unit_id": ["u1"]},
    }
    for name, columns in tables.items():
        parquet.write_table(pyarrow.table(columns), tmp_path / f"{name}.parquet")
    [report] = load(repo, tmp_path)
    assert (report.created, list(report.remarks.values())) == (2, [1, 2, 1])
