"""Compare full-text search with a bare query of its index, on a graph that is already loaded.

    python benchmarks/search_speed.py --graph NAME WORD...

It uses the Neo4j in NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD, and writes nothing.
"""

import argparse
import os
import time
from statistics import median

from neo4j import GraphDatabase

import quoth
from quoth.search import search

BARE = """
CALL db.index.fulltext.queryNodes('quoth_search_text', $text, {limit: 10}) YIELD node, score
RETURN node, score
"""


def compare(driver, snapshot, text, rounds=50):
    """The median seconds of the bare query and of a search, each for ten hits, taken in turn."""

    def bare():
        with driver.session() as session:
            return list(session.run(BARE, text=text))

    times = ([], [])
    for _ in range(2 * rounds):
        for action, taken in zip((bare, lambda: search(snapshot, text)), times, strict=True):
            start = time.perf_counter()
            action()
            taken.append(time.perf_counter() - start)
    # The first half warms the caches and the JVM.
    return tuple(median(taken[rounds:]) for taken in times)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="+", metavar="WORD")
    parser.add_argument("--graph")
    arguments = parser.parse_args()
    auth = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
    with (
        GraphDatabase.driver(os.environ["NEO4J_URI"], auth=auth) as driver,
        quoth.connect(graph=arguments.graph) as repo,
    ):
        for text in arguments.texts:
            bare, ours = compare(driver, repo.now(), text)
            print(
                f"{text}: bare {bare * 1e3:.1f} ms, search {ours * 1e3:.1f} ms, {ours / bare:.1f}x"
            )


if __name__ == "__main__":
    main()
