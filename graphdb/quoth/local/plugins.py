"""Copies the pinned plugins into a folder. Docker's image of Neo4j is built by running this."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from quoth.local.distribution import EMBEDDED
from quoth.local.jars import Jar, fetch_jars, read_pins


def copy_plugins(jars: Iterable[Jar], folder: Path) -> None:
    """Make the plugins among these jars the only ones in a folder. Any missing are fetched."""
    plugins = [jar for jar in jars if jar.folder == "plugins"]
    fetch_jars(plugins, "Neo4j's plugins")
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.jar"):
        stale.unlink()
    for jar in plugins:
        shutil.copyfile(jar.path, folder / jar.path.name)


if __name__ == "__main__":
    copy_plugins(read_pins(EMBEDDED.pins), Path(sys.argv[1]))
