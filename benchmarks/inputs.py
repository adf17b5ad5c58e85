"""The files that are loaded. They are generated from seeds, so every run loads the same."""

import csv
import json
import random
from datetime import date, timedelta

PREDICATES = ("depends-on", "calls", "caused-by", "owned-by", "replaces")
PREDICATES += ("monitors", "deploys", "stores", "alerts", "documents")
KINDS = ("gateway", "queue", "cache", "ledger", "scheduler", "index", "proxy", "worker", "vault")


def entity(number):
    return f"{KINDS[number % len(KINDS)]} s{number}"


def claims(rig, count, start=0):
    """JSON Lines: ten claims about each entity, with a random earlier entity as the object."""
    path = rig.folder / f"claims-{start}-{count}.jsonl"
    if not path.exists():
        # A run that is stopped must not leave half a file for the next one to take as whole.
        chance, partial = random.Random(start), path.with_suffix(".partial")
        with partial.open("w") as file:
            for number in range(start, start + count):
                claim = {
                    "subject": entity(number // 10),
                    "predicate": PREDICATES[number % 10],
                    "object": entity(chance.randrange(number // 10 + 1)),
                    "confidence": round(chance.random(), 2),
                }
                file.write(json.dumps(claim) + "\n")
        partial.rename(path)
    return path


def table(rig, rows, version):
    """A CSV file with a key and three columns. Each version changes a cell in 1% of the rows."""
    path = rig.folder / "services.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["service", "owner", "region", "release"])
        for number in range(rows):
            release = version if number % 100 == 0 else 0
            writer.writerow([entity(number), f"team {number % 97}", f"r{number % 13}", release])
    return path


def typed_table(rig, rows):
    """A CSV file with a key, and a column each of text, numbers, dates and truth values."""
    path = rig.folder / "costs.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["service", "owner", "cost", "launched", "live"])
        for number in range(rows):
            day = date(2015, 1, 1) + timedelta(number * 37 % 3_650)
            cost, live = f"{number * 7_919 % 10**6 / 100:.2f}", "yes" if number % 3 else "no"
            writer.writerow([entity(number), f"team {number % 97}", cost, f"{day:%d/%m/%Y}", live])
    return path
