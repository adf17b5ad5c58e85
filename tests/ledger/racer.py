"""Sixteen processes race to supersede one claim, and then its successor. Prints each round."""

import json
import multiprocessing
import sys

import quoth

RACERS = 16


def race(name, id, rounds, start, results):
    receipt = quoth.Provenance(source="doc", run=name, schema_version="open")
    statement = quoth.Statement(subject="a", predicate="cell", object=name)
    with quoth.connect() as repo:
        for number in range(rounds):
            start.wait(timeout=120)
            try:
                won, id = True, repo.supersede(id, statement, receipt).id
            except quoth.AlreadySuperseded as error:
                won, id = False, error.successor_id
            results.put((number, won, id))


if __name__ == "__main__":
    first, rounds = sys.argv[1], int(sys.argv[2])
    shared = multiprocessing.Barrier(RACERS), multiprocessing.Queue()
    for n in range(RACERS):
        multiprocessing.Process(target=race, args=(f"r{n}", first, rounds, *shared)).start()
    print(json.dumps([shared[1].get(timeout=120) for _ in range(RACERS * rounds)]))
