"""`quoth load --git` on real histories, beside `git-history`, which writes them into SQLite."""

import csv
import os
import subprocess
import tarfile
from pathlib import Path

from loads import warm
from rig import measured, quiet

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
HISTORIES = {"kev": ("cisa-kev", "cveID"), "sp500": ("sp500-constituents", "Symbol")}
# As its --csv reads, but for rows with a surplus cell, on which that fails.
_READ = 'return csv.DictReader(io.StringIO(content.decode()), restkey="surplus")'


def repository(folder, name):
    """A git repository with a commit for each version of a data set's table, and how many."""
    folder.mkdir()
    with tarfile.open(DATA / name / "csv-versions.tar.xz") as archive:
        archive.extractall(folder / ".versions", filter="data")
    files = {path.name: path for path in (folder / ".versions").rglob("*.csv")}

    def git(*arguments, **variables):
        identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org")
        command = ["git", "-C", folder, *identity, *arguments]
        subprocess.run(command, env=os.environ | variables, check=True)

    git("init", "--quiet", "--initial-branch=main")
    with (DATA / name / "versions.csv").open(newline="") as listing:
        for version in csv.DictReader(listing):
            (folder / "table.csv").write_bytes(files[Path(version["file"]).name].read_bytes())
            git("add", "table.csv")
            at = version["committed_at"]
            git("commit", "--quiet", "-m", at, GIT_AUTHOR_DATE=at, GIT_COMMITTER_DATE=at)
    return len(files)


def histories(rig):
    """Two rounds each, after one that is timed apart. It needs the data in ../shared/data."""
    warm(rig)
    for short, (name, key) in HISTORIES.items():
        folder = rig.folder / short
        yield f"{short}_versions", repository(folder, name)
        table, ours, theirs = folder / "table.csv", [], []
        load = ("load", table, "--key", key, "--git", "--skip-bad", "--graph")
        yield f"{short}_first", rig.command("large", *load, short)[0]
        for round in range(2):
            quiet()
            ours.append(rig.command("large", *load, f"{short}{round}")[0])
            yield short, ours
            if rig.peers:
                quiet()
                program = Path(rig.peers_python).with_name("git-history")
                command = [program, "file", folder / f"{round}.db", table, "--repo", folder]
                flags = ("--convert", _READ, "--import", "csv", "--import", "io")
                flags += ("--id", key, "--ignore-duplicate-ids")
                theirs.append(measured([*command, *flags, "--silent"])[0])
                yield f"{short}_git_history", theirs
