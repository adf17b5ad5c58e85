"""The usage and search commands, and what other commands say about usage."""

import pytest

from quoth import Source, usage
from quoth.explain import impact
from story import OPEN, by, say, tell

WORKS = ["org/repo#14", "org/repo#15", "org/repo#16"]


def test_from_search_to_use_to_outcome_and_back(repo, cli):
    v1, v2 = tell(repo)
    work = WORKS[0]
    (hit,) = cli("search", "expired", "certs", "--work", work, "--json").rows
    assert (hit["claim"]["id"], hit["score"] > 0) == (v2.id, True)
    (old,) = cli("search", "cert", "--as-of", v1.commit, "--no-record", "--json").rows
    assert old["id"] == v1.id
    assert "Nothing matches" in cli("search", "cert", "--field", "a=b", "--no-record").stdout
    cli("usage", "retrieved", "tls", "--source", "PM-2117", "--engine", "grep")
    cli("usage", "used", work, v2.id[:8], "--document", "design.md")
    before = repo.now().commit
    cli("usage", "outcome", work, "success", "--note", "fixed")

    shown = cli("usage", "show", "--work", work).stdout
    assert all(part in shown for part in ("checkout-api", "design.md", "fixed", "expired certs"))
    assert work in cli("usage", "show", v1.id).stdout
    assert "grep" in cli("usage", "show", "--source", "PM-2117").stdout
    assert "2 entries retrieved, 1 of them used, 1 of those helped" in cli("usage", "show").stdout
    (then,) = cli("usage", "show", "--as-of", before, "--json").rows
    assert then["funnel"] == {"retrieved": 2, "used": 1, "helped": 0}
    (most,) = cli("usage", "show", "--list", "most-used", "--json").rows
    assert most["entry"]["id"] == v2.id
    assert cli("usage", "show", "--list", "never-consulted", "--json").rows == []


def test_mistakes_say_what_to_do(repo, cli):
    assert "quoth usage used" in cli("usage", "outcome", "w", "success", status=1).stderr
    for arguments in ("usage used w", "usage outcome w great", "search", "search x --field team"):
        cli(*arguments.split(), status=2)


def test_users_text_cannot_drive_the_terminal(repo, cli):
    repo.define(OPEN)
    text = "needle \x1b[2J [bold]x"
    claim = repo.record(say(text, "is"), by(Source(name="page", text=text)))
    cli("usage", "used", "w", claim.id)
    outputs = [
        cli("search", text, "--work", "w"),
        cli("usage", "outcome", "w", "failure", "--note", text),
        cli("usage", "show", "--work", "w"),
    ]
    assert all("\x1b" not in each.stdout and "[bold]x" in each.stdout for each in outputs)


@pytest.mark.parametrize(
    "command",
    [
        "supersede {new} --set confidence=0.1 --run fix",
        "retract {new} --run fix",
        "revert {new}",
        "revert {old}",
        "revert --run extraction-029",
    ],
)
def test_ending_a_load_bearing_claim_says_what_rested_on_it(repo, cli, command):
    v1, v2 = tell(repo)
    for work, claim in zip(WORKS, (v1, v2, v2), strict=True):
        usage.record_use(repo, work, claims=[claim.id])
    done = cli(*command.format(old=v1.id, new=v2.id).split(), "--json")
    assert f"{v2.id[:10]} is load-bearing" in done.stderr
    assert all(work in done.stderr for work in WORKS)


def test_impact_reaches_the_work_and_its_outcomes(repo, cli):
    repo.define(OPEN)
    fact, other = (repo.record(say(name, "is", "down"), by(name)) for name in ("api", "db"))
    derived = say("shop", "is", "down", rule="depends", derived_from=[fact.id])
    conclusion = repo.record(derived, by("rules"))
    usage.record_use(repo, WORKS[0], claims=[conclusion.id, other.id])
    usage.record_outcome(repo, WORKS[0], "failure")
    usage.record_use(repo, WORKS[1], sources=["api"])

    def reached(**origin):
        found = impact(repo.now(), **origin)
        return [(use.work, use.entry.title, use.outcome) for use in found.uses]

    by_claim = [(WORKS[0], "shop is down", "failure")]
    assert reached(claim=fact.id) == reached(claim=fact.id, depth=0) == by_claim
    assert reached(source="api") == [*by_claim, (WORKS[1], "api", None)]
    shown = cli("impact", fact.id).stdout
    assert (WORKS[0] in shown, "failure" in shown) == (True, True)
