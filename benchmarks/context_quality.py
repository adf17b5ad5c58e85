"""Measure how many of the passages that MuSiQue's questions need are among a context's first five.

    python benchmarks/context_quality.py ../shared/data/musique-triples [--hybrid]

It uses the Neo4j that `quoth.connect` finds, in a graph that it drops afterwards. The manual
gives the figures.
"""

import argparse
import json
import lzma
from pathlib import Path
from statistics import mean

import quoth
from quoth import Provenance, Row, Schema, Source, Statement
from quoth.context import context
from quoth.graphs import drop_graph
from quoth.search import build_vectors, cache_words, search

FIRST = 5


def rows(folder):
    """Each passage as a source, with its title on the first line, and its whole triples."""
    with lzma.open(folder / "passages.jsonl.xz") as file:
        for passage in map(json.loads, file):
            source = Source(name=passage["id"], text=f"{passage['title']}\n{passage['text']}")
            yield source
            for triple in dict.fromkeys(tuple(map(str, each)) for each in passage["triples"]):
                if len(triple) == 3 and all(part.strip() for part in triple):
                    said = dict(zip(("subject", "predicate", "object"), triple, strict=True))
                    yield Row(Statement(**said), Provenance(source=source))


def recall(folder, find):
    """The mean share of a question's passages that are among the first names that `find` gives."""
    questions = map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines())
    return mean(
        len(set(find(each["question"])[:FIRST]) & set(each["passages"])) / len(each["passages"])
        for each in questions
    )


def by_search(snapshot):
    return lambda text: [hit.source.name for hit in search(snapshot, text, only="sources").hits]


def by_context(snapshot, mode):
    return lambda text: [each.source for each in context(snapshot, text, mode=mode).passages]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--graph", default="benchmark-context-quality")
    parser.add_argument("--hybrid", action="store_true", help="also embed all, which takes minutes")
    parser.add_argument("--keep", action="store_true", help="keep the graph and its vectors")
    arguments = parser.parse_args()
    with quoth.connect(graph=arguments.graph) as repo:
        if not repo.now().commit:
            repo.define(Schema(version="open", predicates={"*": {}}))
            repo.record_many(rows(arguments.folder), Provenance(run="b", schema_version="open"))
        cache_words(repo)
        now = repo.now()
        print(f"search  {recall(arguments.folder, by_search(now)):.1%}", flush=True)
        print(f"context {recall(arguments.folder, by_context(now, 'text')):.1%}", flush=True)
        if arguments.hybrid:
            build_vectors(repo)
            print(f"hybrid  {recall(arguments.folder, by_context(now, 'hybrid')):.1%}")
        if not arguments.keep:
            drop_graph(repo, repo.graph)


if __name__ == "__main__":
    main()
