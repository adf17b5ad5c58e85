"""Measure nDCG@10 of each mode of search on the Hortora garden's queries and judgements.

    python benchmarks/search_quality.py ../shared/data/hortora-garden

It uses the Neo4j that `quoth.connect` finds, in a graph that it drops afterwards. The manual
gives the method and the figures.
"""

import argparse
import json
import math
import random
import tarfile
import time
from functools import cache
from pathlib import Path
from statistics import mean

import quoth
from quoth import Provenance, Source
from quoth.graphs import drop_graph
from quoth.search import build_vectors, hybrid, models, search

DEPTH = 10
VOTES = (1.0, 2.0, 4.0, 1000.0)
"""The weights tried for the cross-encoder. With the last, it decides alone."""


def judged_name(path):
    """A hit's id as the judgements give it."""
    name = path.removesuffix(".md")
    return Path(name).name if Path(name).name.startswith("GE-") else name


def read(folder):
    """The documents by name, the queries as (scenario, type, text), and each scenario's grades."""
    documents, queries, grades = {}, set(), {}
    with tarfile.open(folder / "retrieval-runs.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            for result in json.load(archive.extractfile(member))["results"]:
                queries.add((result["scenario_id"], result["query_type"], result["query_text"]))
                for entry in result["entries"]:
                    name = judged_name(entry["id"])
                    documents[name] = max(documents.get(name, ""), entry["body"], key=len)
    for name, scenarios in json.loads((folder / "baseline_scores.json").read_bytes()).items():
        for scenario, judgement in scenarios.items():
            if name in documents:
                grades.setdefault(scenario, {})[name] = judgement["benchmark_score"]
    return documents, sorted(queries), grades


def ndcg(names, grades):
    def dcg(gains):
        return sum((2**gain - 1) / math.log2(rank + 2) for rank, gain in enumerate(gains[:DEPTH]))

    return dcg([grades.get(name, 0) for name in names]) / dcg(sorted(grades.values())[::-1])


def measure(snapshot, queries, grades, mode):
    """For each query: its scenario, its type, nDCG, and the part of its hits that were judged."""
    rows = []
    for scenario, type, text in queries:
        hits = search(snapshot, text, mode=mode, limit=DEPTH).hits
        names = [hit.source.name for hit in hits]
        judged = sum(name in grades[scenario] for name in names) / max(len(names), 1)
        rows.append((scenario, type, ndcg(names, grades[scenario]), judged))
    return rows


def score(rows, type=None):
    return mean(row[2] for row in rows if type in (None, row[1]))


def interval(rows, baseline):
    """A 95% bootstrap interval, over scenarios, for the gain on the baseline."""
    scenarios, draws, gains = sorted({row[0] for row in rows}), random.Random(0), []
    for _ in range(2000):
        drawn = draws.choices(scenarios, k=len(scenarios))
        new, old = ([row for s in drawn for row in of if row[0] == s] for of in (rows, baseline))
        gains.append(score(new) / score(old) - 1)
    gains.sort()
    return f"{gains[50]:+.0%} to {gains[-51]:+.0%}"


def report(snapshot, title, queries, grades):
    print(f"\n{title}: {len(queries)} queries")
    baseline = None
    for mode in ("text", "hybrid", "reranked"):
        rows = measure(snapshot, queries, grades, mode)
        baseline = baseline or rows
        print(
            f"{mode:9} nDCG@10 {score(rows):.3f}  keywords {score(rows, 'KW'):.3f}  "
            f"sentences {score(rows, 'NL'):.3f}  judged {mean(row[3] for row in rows):.0%}  "
            f"gain {score(rows) / score(baseline) - 1:+.1%} ({interval(rows, baseline)})",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--graph", default="benchmark-search-quality")
    parser.add_argument("--keep", action="store_true", help="keep the graph and its vectors")
    arguments = parser.parse_args()
    documents, queries, grades = read(arguments.folder)
    tuned_on = sorted(grades)[::2]
    tuning = [query for query in queries if query[0] in tuned_on]
    held_out = [query for query in queries if query[0] not in tuned_on]

    with quoth.connect(graph=arguments.graph) as repo:
        sources = (Source(name=name, text=text) for name, text in documents.items())
        repo.record_many(sources, Provenance(run="benchmark"))
        start = time.process_time()
        made = build_vectors(repo)
        print(f"{len(documents)} documents, {sum(map(len, grades.values()))} judgements")
        print(
            f"{made} vectors in {time.process_time() - start:.0f} s of processor time", flush=True
        )

        snapshot, reranker, tried = repo.now(), models.reranker(), {}
        reranker.score = cache(reranker.score)
        for hybrid.RERANK_VOTES in VOTES:
            tried[hybrid.RERANK_VOTES] = score(measure(snapshot, tuning, grades, "reranked"))
        hybrid.RERANK_VOTES = max(tried, key=tried.get)
        print("Votes for the cross-encoder:", {votes: round(s, 3) for votes, s in tried.items()})
        report(snapshot, "Tuning half", tuning, grades)
        report(snapshot, "Held-out half", held_out, grades)
        if not arguments.keep:
            drop_graph(repo, repo.graph)


if __name__ == "__main__":
    main()
