"""Measure quoth, bare Cypher, Graphiti and neo4j-agent-memory, each on a fresh Neo4j of its own.

    python benchmarks/run.py --peers PYTHON [--scale 0.01] [SECTION...]

PYTHON is that of an environment with benchmarks/peers/requirements.txt installed. Results are saved
as they come; benchmarks/report.py puts them into docs/performance.md.
"""

import argparse
import json
import os
import platform
import signal
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import psutil

import adopting
import believing
import clients
import contexts
import crowding
import drafting
import extraction
import growth
import histories
import loads
import pdfs
import questions
import serving
import singles
import starting
import vast
import viewing
from quoth.local.configure import heap_size, page_cache_size
from quoth.local.distribution import EMBEDDED
from rig import Rig

SECTIONS = {
    "demo": starting.demo,
    "load": loads.load,
    "index": loads.index,
    "table": loads.table,
    "types": loads.types,
    "histories": histories.histories,
    "graphs": loads.graphs,
    # Before any view is built, which would count as disk.
    "disk": growth.disk,
    "million": growth.million,
    "flat": growth.flat,
    "adopt": adopting.adopt,
    "extract": extraction.extract,
    "pdf": pdfs.pdf,
    "beliefs": believing.entity,
    "suggest": believing.suggest,
    "views": viewing.viewing,
    "questions": questions.questions,
    "disputes": questions.disputes,
    "drafts": drafting.drafts,
    # It adds hubs to the large graph.
    "context": contexts.contexts,
    "replace": singles.replace,
    "race": singles.race,
    "threads": singles.threads,
    "processes": singles.processes,
    "read": singles.read,
    "show": singles.show,
    "team": serving.team,
    "remote": clients.remote,
    "crowding": crowding.crowding,
}
ONLY_IF_NAMED = {"vast": vast.vast}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    known = SECTIONS | ONLY_IF_NAMED
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(known))
    parser.add_argument("--peers", metavar="PYTHON", help="without it, the peers are left out")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--out", type=Path, help="default: results.json, or smoke.json if scaled")
    parser.add_argument("--folder", type=Path, help="keep the servers here; default: remove them")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(known):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    name = "results.json" if arguments.scale == 1 else "smoke.json"
    out = arguments.out or Path(__file__).with_name(name)
    results = json.loads(out.read_text()) if out.exists() else {}
    earlier = results.get("setting", {}).get("earlier", [])
    results["setting"] = {
        # The sections whose figures are still those of an earlier version.
        "earlier": [each for each in earlier if each not in (arguments.sections or SECTIONS)],
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "scale": arguments.scale,
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "python": platform.python_version(),
        "neo4j": EMBEDDED.version,
        "heap": heap_size(),
        "page_cache": page_cache_size(),
    }
    # The servers outlive their parent unless it unwinds.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with Rig(arguments.scale, arguments.peers, arguments.folder) as rig:
        for section in arguments.sections or SECTIONS:
            start, results[section] = time.monotonic(), {}
            for figure, value in known[section](rig):
                results[section][figure] = value
                out.write_text(json.dumps(results, indent=1) + "\n")
                print(f"{section} +{time.monotonic() - start:.0f}s {figure}: {value}", flush=True)


if __name__ == "__main__":
    main()
