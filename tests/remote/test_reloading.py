"""A client sends only the rows that have changed, and that never shows in the result."""

import secrets

import pytest

import quoth
from quoth import Provenance, tokens
from quoth.api.remote import dispatch, memos, rows
from quoth.ledger.write.load import memo
from story import triples


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    """The subject of each statement that is sent."""
    monkeypatch.setattr(memo, "FEWEST", 1)
    subjects = set()

    def watched(items, **how):
        for text in rows.dump_items(items, **how):
            found = rows.load_items(text.splitlines()) if b'"Row"' in text else ()
            subjects.update(row.statement.subject for row in found)
            yield text

    monkeypatch.setattr(dispatch, "dump_items", watched)
    return subjects


@pytest.fixture
def load(tmp_path, sent):
    def load(repo, *lines):
        (file := tmp_path / "parts.csv").write_text("\n".join(["sku,shade", *lines, ""]))
        sent.clear()
        (report,) = repo.load(file, key="sku", ignore="sku")
        return report.read, report.created, report.superseded, report.unchanged

    return load


def test_only_changed_rows_are_sent_and_a_token_trusts_only_its_own_loads(
    repo, remotely, team_url, load, sent
):
    client = remotely(repo)
    assert load(client, "a,red", "b,red", "c,red") == (3, 3, 0, 0)
    assert (load(client, "a,red", "b,red", "c,red"), sent) == ((3, 0, 0, 3), set())
    assert (load(client, "a,red", "b,blue", "c,red"), sent) == ((3, 0, 1, 2), {"b"})

    token = tokens.create_token(repo, f"other-{secrets.token_hex(4)}", role="write")
    with quoth.connect(team_url, token=token.token) as other:
        assert (load(other, "a,red", "b,blue", "c,red"), sent) == ((3, 0, 0, 3), {"a", "b", "c"})
    tokens.revoke_token(repo, token.name)


@pytest.mark.parametrize("last", ["b,red", "b,blue"])
def test_a_row_that_was_not_sent_and_is_needed_after_all_is_sent(
    last, repo, remotely, load, monkeypatch
):
    load(client := remotely(repo), "a,red", "b,red")
    (claim,), sending = repo.now().claims(subject="a"), memos.ClientMemo.sent

    def overtaken(*arguments):
        by = claim.provenance
        other = Provenance(source=by.source, run="other", schema_version=by.schema_version)
        repo.record(quoth.Statement(subject="a", predicate="shade", object="green"), other)
        return sending(*arguments)

    monkeypatch.setattr(memos.ClientMemo, "sent", overtaken)
    assert load(client, "a,red", last)[0] == 2
    # Reading the same version again leaves what others have written since.
    shades = {"b,red": ["green", "red"], "b,blue": ["red", "blue"]}[last]
    assert [shade for _, _, shade in triples(repo.now())] == shades
