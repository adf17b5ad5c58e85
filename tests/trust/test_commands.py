import quoth
from story import CAUSE, FIRST, V1, V2, tell

WHO = ("--agent", "privacy-desk", "--reason", "request 17")


def test_revert_undoes_a_claim_in_a_run_of_its_own(cli, repo):
    v1, v2 = tell(repo)
    (restored,) = cli("revert", v2.id[:8], "--json").rows
    assert (restored["restores"], restored["provenance"]["agent"]) == (v1.id, "quoth")
    assert "already reverted" in cli("revert", v2.id, status=1).stderr


def test_revert_previews_and_undoes_a_run(cli, repo):
    _, v2 = tell(repo)
    preview = cli("revert", "--run", "extraction-029", "--dry-run").stdout
    assert "confidence=0.9" in preview and repo.now().commit == v2.commit

    done = cli("revert", "--run", "extraction-029").stdout
    assert "1 restored, 0 retracted" in done
    cli(*done.partition("To undo: quoth ")[2].split())
    assert next(repo.now().claims()).fields == {"confidence": 0.9}
    cli("revert", status=2)


def test_a_review_takes_a_claim_off_the_unchecked_list(cli, repo):
    repo.define(V1)
    claim = repo.record(CAUSE, FIRST, at=quoth.model.times.parse_time("2020"))
    assert "not checked since 2021" in cli("stale", "--unchecked-since", "2021").stdout

    cli("review", claim.id, "--verdict", "RIGHT", "--reviewer", "owner")
    assert "No claim is stale" in cli("stale", "--unchecked-since", "2021").stdout
    repo.define(V2)
    assert [(row["id"], row["newer_schema"]) for row in cli("stale", "--json").rows] == [
        (claim.id, "v2")
    ]


def test_erase_asks_first(cli, repo):
    v1, v2 = tell(repo)
    for answer in ("n\n", ""):
        assert "erases 1 claim" in cli("erase", v1.id, *WHO, input=answer, status=1).stderr
    assert repo.now().commit == v2.commit

    report = cli("erase", v1.id, *WHO, input="y\n").stdout
    assert v2.id[:10] in report and "transaction logs" in report
    assert repo.now().get(v1.id).erased
