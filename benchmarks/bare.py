"""The floor: hand-written Cypher with no validation, matching, hashing or guard."""

import json
import os
from itertools import count, islice
from pathlib import Path

WRITE = Path(__file__).with_suffix(".cypher").read_text()
READ = "MATCH (claim:Claim {graph: $graph, id: $id}) RETURN claim"
BATCH = 5_000


def _random(rows, digits, prefix=""):
    text = os.urandom(rows * digits // 2).hex()
    return [prefix + text[at : at + digits] for at in range(0, len(text), digits)]


def load(driver, path, graph):
    """Write a file of claims. Random digits of the same length stand in for the hashes."""
    slot_prefix = os.urandom(3).hex()
    with path.open() as file, driver.session(database="neo4j") as session:
        for commit in count(1):
            if not (rows := [json.loads(line) for line in islice(file, BATCH)]):
                return
            batch = {name: [row[name] for row in rows] for name in rows[0]}
            names = {}
            for end, column in (("from", "subject"), ("to", "object")):
                batch[end] = [names.setdefault(name, len(names)) for name in batch[column]]
            batch.update(
                graph=graph,
                commit=commit,
                names=list(names),
                id=_random(len(rows), 18, os.urandom(1).hex()),
                slot=_random(len(rows), 48, slot_prefix),
                print=_random(len(rows), 24),
                salt=_random(len(rows), 32),
                digest=_random(len(rows), 64),
            )
            session.run(WRITE, b=batch).consume()


def read(driver, graph, id):
    with driver.session(database="neo4j") as session:
        return session.run(READ, graph=graph, id=id).single(strict=True)
