import csv
import tarfile

import pytest

from quoth.audit import audit
from quoth.undo import revert_run
from quoth_loaders import load


def cells_in(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return {
            (row["Symbol"].strip(), column): value.strip()
            for row in csv.DictReader(stream)
            for column, value in row.items()
            if column != "Symbol" and value and value.strip()
        }


def cells(snapshot):
    return {(claim.subject, claim.predicate): claim.object for claim in snapshot.claims()}


@pytest.mark.slow
def test_reverting_the_load_that_put_sub_industries_under_sector(repo, data, tmp_path):
    with tarfile.open(data / "sp500-constituents" / "csv-versions.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    versions = sorted(tmp_path.rglob("*.csv"))[60:63]
    for path in versions:
        [bad] = load(repo, path, key="Symbol", ignore="Symbol", source="sp500", skip_bad=True)

    undone = revert_run(repo, bad.run)

    assert undone.restored > 400 and undone.left_alone == 0
    assert cells(repo.now()) == cells_in(versions[1])
    assert cells(repo.as_of(bad.commit)) == cells_in(versions[2])
    assert audit(repo.now()).ok
