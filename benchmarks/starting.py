"""`quoth demo` in an empty home, beside the start of Neo4j alone. The jars are fetched already."""

import os
import subprocess
import time

from rig import QUOTH, quiet, timed


def demo(rig):
    """Seconds, in two rounds: for Neo4j to start, and until the demo first answers and ends."""
    figures = {"start": [], "first_answer": [], "whole": []}
    for _ in range(2):
        quiet()
        figures["start"].append(timed(rig.address, "empty"))
        rig.discard("empty")
        quiet()
        first, whole = _demo(rig.home("empty"))
        figures["first_answer"].append(first)
        figures["whole"].append(whole)
        rig.discard("empty")
    yield from figures.items()


def _demo(home):
    own = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    environment = {**own, "QUOTH_HOME": str(home), "PYTHONUNBUFFERED": "1"}
    start = time.perf_counter()
    with subprocess.Popen([QUOTH, "demo"], env=environment, stdout=subprocess.PIPE) as process:
        answers = [time.perf_counter() for line in process.stdout if line.startswith(b"cause: ")]
    assert process.returncode == 0
    return answers[0] - start, time.perf_counter() - start
