"""`quoth extract` with an extractor that takes no time, beside a load of as many claims."""

import json
import os
import random
from unittest import mock

import inputs
from loads import loaded, warm
from quoth import Schema
from rig import quiet

FILLER = "This sentence only makes the document as long as a short report would be. " * 2

EXTRACTOR = """
from quoth import Statement

def read(text, schema):
    for line in text.splitlines()[::2]:
        subject, predicate, object, confidence = line.split(", ")
        fields = {"confidence": float(confidence)}
        yield Statement(
            subject=subject, predicate=predicate, object=object, fields=fields, quote=line
        )
"""


def documents(rig, count):
    """A folder of documents of 2 kB. Each states ten claims like those of `inputs.claims`."""
    folder, chance = rig.folder / f"documents-{count}", random.Random(0)
    folder.mkdir(exist_ok=True)
    for number in range(count):
        lines = (
            f"{inputs.entity(number)}, {predicate}, {inputs.entity(chance.randrange(number + 1))}, "
            f"{chance.random():.2f}\n{FILLER}\n"
            for predicate in inputs.PREDICATES
        )
        (folder / f"{number}.md").write_text("".join(lines))
    return folder


def extract(rig):
    """Two rounds. `extract` and `load` are seconds for the same number of claims.

    `unchanged` is a run with nothing to do, and `moved` one after every file has a new path.
    """
    warm(rig)
    count = rig.size(10_000)
    folder, listed = documents(rig, count), inputs.claims(rig, 10 * count)
    (rig.folder / "instant.py").write_text(EXTRACTOR)
    declared = {"fields": {"confidence": {"type": "number"}}}
    schema = Schema(version="v1", predicates=dict.fromkeys(inputs.PREDICATES, declared))
    path = os.pathsep.join(filter(None, [str(rig.folder), os.environ.get("PYTHONPATH")]))

    def extracted(graph, **expected):
        flags = ("--schema", "v1", "--with", "instant:read", "--graph", graph, "--json")
        quiet()
        with mock.patch.dict(os.environ, PYTHONPATH=path):
            seconds, peak, output = rig.command("large", "extract", folder, *flags)
        report = json.loads(output)
        assert {name: report[name] for name in expected} == expected, report
        return seconds, peak

    yield "documents", count
    yield "claims", 10 * count
    figures = {"load": [], "extract": [], "megabytes": [], "unchanged": [], "moved": []}
    for graph in ("extract0", "extract1"):
        rig.repo("large", graph).define(schema)
        quiet()
        figures["load"].append(loaded(rig, listed, f"{graph}.load", created=10 * count)[0])
        seconds, peak = extracted(graph, created=10 * count, misquoted=0)
        figures["extract"].append(seconds)
        figures["megabytes"].append(peak)
        figures["unchanged"].append(extracted(graph, up_to_date=count, calls=0)[0])
        renames = {file: file.with_stem(f"moved-{file.stem}") for file in folder.iterdir()}
        for old, new in renames.items():
            old.rename(new)
        try:
            figures["moved"].append(extracted(graph, moved=count, up_to_date=count, calls=0)[0])
        finally:
            for old, new in renames.items():
                new.rename(old)
        yield from figures.items()
