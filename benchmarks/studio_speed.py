"""Time Studio's views in Chromium, on a graph that is already loaded.

    python benchmarks/studio_speed.py --graph NAME ENTITY

Each time is the median of five, from opening the address until nothing is still loading.
"""

import argparse
import json
import shutil
import subprocess
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import quoth
from rig import QUOTH, timed

DRAWN = "() => document.querySelector('#main > *') && !document.querySelector('.loading')"


def views(graph, entity):
    with quoth.connect(graph=graph) as repo:
        claim = next(repo.now().claims(subject=entity, limit=1))
    return {
        "overview": ("", {}),
        "search": ("search", {"q": entity}),
        "claim": ("search", {"claim": claim.id}),
        "why": ("why", {"id": claim.id}),
        "run": ("runs", {"run": claim.provenance.run}),
        "entity": ("entity", {"name": entity}),
    }


def show(page, address):
    # Leaving first empties the page's own cache.
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_function(DRAWN)
    assert not page.get_by_role("alert").all_inner_texts(), address


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("entity")
    parser.add_argument("--graph", required=True)
    arguments = parser.parse_args()
    command = [QUOTH, "serve", "--graph", arguments.graph, "--no-open", "--read-only", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as web:
        try:
            site = json.loads(server.stdout.readline())
            page = web.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            show(page, site["url"])
            root = site["api"].removesuffix("/api")
            for name, (view, wanted) in views(arguments.graph, arguments.entity).items():
                address = f"{root}/#/{view}?{urlencode(wanted)}"
                seconds = median(timed(show, page, address) for _ in range(5))
                print(f"{name}: {seconds:.1f} s ({page.title()})")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
