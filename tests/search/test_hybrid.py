"""Search by meaning, and the cache of vectors behind it."""

import shutil
import subprocess
import sys

import pytest

from quoth import InvalidInput, Source
from quoth.audit import audit
from quoth.erase import erase
from quoth.graphs import drop_graph
from quoth.search import build_vectors, search
from story import OPEN, by, say

QUESTION = "which doctor treats canines"


@pytest.fixture
def vet(repo, models):
    """A claim that answers the question with none of its words, among others."""
    repo.define(OPEN)
    others = [("Oslo", "is-capital-of", "Norway"), ("gateway", "times-out-after", "30 seconds")]
    repo.record_many([say(*triple) for triple in others], by())
    return repo.record(say("the veterinarian", "heals", "dogs and puppies"), by("clinic"))


@pytest.fixture
def cached(cypher):
    """The id of the claim or source behind each cached vector."""
    statement = "MATCH (c:QuothCache {graph: $graph})-[:CACHES]->(n:Claim|Source) RETURN n.id AS id"
    return lambda: [row["id"] for row in cypher(statement)]


def test_the_models_give_the_figures_that_their_publishers_print(models):
    embed, score = models.embedder().embed, models.reranker().score
    weather = embed("The weather is lovely today.")
    for other, cosine in [("It's so sunny outside!", 0.6660), ("He drove to the stadium.", 0.1046)]:
        dot = sum(a * b for a, b in zip(weather, embed(other), strict=True))
        assert dot == pytest.approx(cosine, abs=1e-3)
    question = "How many people live in Berlin?"
    answer = (
        "Berlin had a population of 3,520,031 registered inhabitants "
        "in an area of 891.82 square kilometers."
    )
    assert score(question, answer) == pytest.approx(8.607, abs=1e-2)
    assert score(question, "Berlin is well known for its museums.") == pytest.approx(
        -4.32, abs=1e-2
    )


def test_the_assembled_embedder_equals_a_published_onnx_export(models):
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    export = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
    session = onnxruntime.InferenceSession(models._file(export, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(models._file(models.EMBEDDER, "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    for text in ("Zoë's certificate expired at 03:12.", "checkout-api timed out. " * 25):
        ids = np.array([tokenizer.compile().encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        assert models.embedder().embed(text) == pytest.approx(mean / np.linalg.norm(mean), abs=1e-5)


@pytest.mark.parametrize("mode", ["hybrid", "reranked"])
def test_meaning_finds_what_words_miss(repo, vet, mode):
    assert search(repo.now(), QUESTION).hits == ()
    best = search(repo, QUESTION, mode=mode).hits[0]
    assert (best.claim, best.scores.text) == (vet, None)
    assert (best.scores.rerank is not None) == (mode == "reranked")


def test_a_source_is_found_by_a_passage_far_into_it(repo, vet):
    text = "Invoices are paid monthly. " * 100 + "\n\n" + "The sourdough needs a hot oven. " * 30
    repo.record_many([Source(name="notes", text=text)], by())
    best = search(repo, "baking bread", mode="reranked").hits[0]
    assert (best.source.name, "sourdough" in best.source.text) == ("notes", True)


def test_a_snapshot_uses_the_cache_and_says_when_it_falls_short(repo, vet, cached):
    head = repo.now()
    cold = search(head, QUESTION, mode="hybrid")
    assert (cold.hits, cached()) == ((), [])
    assert "--build-vectors" in cold.warnings[0]
    assert [build_vectors(repo), build_vectors(repo)] == [3, 0]
    warm = search(head, QUESTION, mode="hybrid")
    assert (warm.hits[0].id, warm.warnings) == (vet.id, ())
    assert build_vectors(repo, rebuild=True) == len(cached()) == 3
    assert repo.now().commit == head.commit
    assert audit(repo.now()).ok


def test_vectors_follow_new_claims_filters_and_the_moment(repo, vet):
    build_vectors(repo)
    new = repo.supersede(vet.id, say("the veterinarian", "heals", "cats"), by("clinic"))

    def ids(**options):
        return [hit.id for hit in search(repo, QUESTION, mode="hybrid", **options).hits]

    assert ids(source="clinic") == [new.id]
    assert ids(source="clinic", as_of=vet.commit) == [vet.id]


def test_another_graph_changes_no_hit_and_no_score(repo, vet, new_graph, cypher):
    before = search(repo, f"{QUESTION} dogs", mode="hybrid", record=False)
    crowded = new_graph()
    crowded.define(OPEN)
    crowded.record(say(QUESTION, "asks", "dogs"), by())
    build_vectors(crowded)
    cypher(
        "MATCH (one:QuothVector {graph: $other})-[:CACHES]->(claim:Claim) "
        "UNWIND range(1, 1400) AS n CREATE (copy:QuothCache:QuothVector)-[:CACHES]->(claim) "
        "SET copy.key = one.key + n, copy.vector_384 = [x IN one.vector_384 | x + rand() / 99]",
        other=crowded.graph,
    )
    assert search(repo, f"{QUESTION} dogs", mode="hybrid", record=False) == before
    drop_graph(crowded, crowded.graph)


def test_erasure_and_dropping_remove_vectors_for_good(repo, vet, cached, cypher):
    build_vectors(repo)
    assert vet.id in cached()
    erase(repo, claim=vet.id, agent="bot", reason="asked")
    assert vet.id not in cached()
    assert build_vectors(repo, rebuild=True) == 2
    hits = search(repo, QUESTION, mode="hybrid", as_of=vet.commit, record=False).hits
    assert sorted(hit.claim.subject for hit in hits) == ["Oslo", "gateway"]
    drop_graph(repo, repo.graph)
    assert cypher("MATCH (cache:QuothVector {graph: $graph}) RETURN cache") == []


def test_a_model_comes_from_a_folder_and_an_unfit_one_is_explained(
    repo, vet, models, tmp_path, monkeypatch
):
    build_vectors(repo)
    shutil.copytree(models.embedder().weights.parent, tmp_path / "copy")
    monkeypatch.setenv("QUOTH_EMBEDDER", str(tmp_path / "copy"))
    assert build_vectors(repo) == 0
    monkeypatch.setenv("QUOTH_RERANKER", str(tmp_path / "copy"))
    with pytest.raises(InvalidInput, match="BERT cross-encoder"):
        search(repo, QUESTION, mode="reranked")
    monkeypatch.setenv("QUOTH_EMBEDDER", str(tmp_path))
    with pytest.raises(InvalidInput, match=r"config\.json"):
        build_vectors(repo)


def test_without_the_extra_the_command_names_it(environment):
    code = "import sys; sys.modules['onnxruntime'] = None; from quoth_cli.main import main; main()"
    command = [sys.executable, "-c", code, "search", "cert", "--mode", "hybrid"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "quoth[hybrid]" in done.stderr) == (1, True)
