"""A bundle proves its claims with no database, and gives away no others."""

import json

import pytest

from quoth import InvalidInput, NewerStore, Source
from quoth.audit import head_token
from quoth.explain import create_bundle, verify_bundle
from story import OPEN, by, say


@pytest.fixture
def bundle(repo, make, tmp_path):
    with repo.transaction() as transaction:
        read = say("a", "p", kind="atom", name="a", rule="m")
        transaction.record(read, by(Source(name="doc", text="forty-two")))
        hidden = by(Source(name="secret-doc", text="secret-text"), reason="secret-reason")
        transaction.record(say("secret-subject", "p"), hidden)
    make("fact", "secret-between")
    make("intent", "i", "a")
    make("effect", "e", "i")
    make("atom", "result", source=Source(name="bank", text="ok", produced_by="e"))
    make("fact", "secret-later")
    create_bundle(repo.now(), ["result"], tmp_path / "b.jsonl")
    return tmp_path / "b.jsonl"


def test_it_holds_all_that_explains_a_claim_and_nothing_else(repo, bundle):
    checked = verify_bundle(bundle, expect=head_token(repo.now()))
    for claim, name in zip(checked.claims, ["a", "i", "e", "result"], strict=True):
        recorded = repo.now().get(name)
        assert (claim.statement, claim.provenance) == (recorded.statement, recorded.provenance)
    assert {source.text for source in checked.sources.values()} == {"forty-two", None, "ok"}
    assert checked.anchored
    assert "secret" not in bundle.read_text()


def test_removing_any_line_is_noticed(bundle):
    lines = bundle.read_text().splitlines(keepends=True)
    for index in range(len(lines)):
        bundle.write_text("".join(lines[:index] + lines[index + 1 :]))
        with pytest.raises(InvalidInput):
            verify_bundle(bundle)


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from places(item) if isinstance(item, dict | list) else [(value, key)]


def test_changing_any_value_is_noticed(bundle):
    lines = [json.loads(line) for line in bundle.read_text().splitlines()]
    for holder, key in places(lines):
        original = holder[key]
        holder[key] = original + 1 if isinstance(original, int) else f"{original}x"
        bundle.write_text("".join(json.dumps(line) + "\n" for line in lines))
        with pytest.raises((InvalidInput, NewerStore)):
            verify_bundle(bundle)
        holder[key] = original


def test_only_a_head_that_covers_its_claims_vouches_for_it(repo, make, bundle, new_graph):
    newest = repo.now().get("result").commit
    assert verify_bundle(bundle, expect=head_token(repo.as_of(newest))).anchored
    with pytest.raises(InvalidInput, match="cannot vouch"):
        verify_bundle(bundle, expect=head_token(repo.as_of(newest - 1)))
    make("fact", "after")
    with pytest.raises(InvalidInput, match="before the saved head"):
        verify_bundle(bundle, expect=head_token(repo.now()))

    other = new_graph()
    other.define(OPEN)
    for number in range(newest):
        other.record(say(f"s{number}", "p"), by())
    with pytest.raises(InvalidInput, match="rewritten"):
        verify_bundle(bundle, expect=head_token(other.as_of(newest)))


def test_the_commands_work_as_of_a_commit_and_verify_needs_no_database(
    repo, make, cli, tmp_path, monkeypatch
):
    commit = make("fact", "f").commit
    repo.retract("f", by())
    file = tmp_path / "b.jsonl"
    assert "had ended" in cli("bundle", "create", "f", "-o", file).stderr
    cli("bundle", "create", "f", "-o", file, status=1)
    (row,) = cli("bundle", "create", "f", "-o", file, "--force", "--as-of", commit, "--json").rows
    assert (row["head"], row["ended"]) == (head_token(repo.as_of(commit)), [])

    monkeypatch.setenv("NEO4J_URI", "not an address")
    assert (
        "leads to the saved head" in cli("bundle", "verify", file, "--expect", row["head"]).stdout
    )
    file.write_bytes(b"\xff")
    assert "not a bundle" in cli("bundle", "verify", file, status=1).stderr
