"""The commands that read, and the pages that describe them."""

import re
import shlex
from pathlib import Path

from manual import text_of
from quoth import Source
from quoth.audit import head_token
from story import OPEN, by, say, tell


def test_the_manuals_commands_work(cli, tmp_path, monkeypatch):
    text = text_of("writing-and-reading.md")
    monkeypatch.chdir(tmp_path)
    Path("schemas.yaml").write_text(re.findall(r"```yaml\n(.*?)```", text, re.S)[0])
    printed = {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines():
        printed[line] = cli(*shlex.split(line)[1:]).stdout
    assert all(printed.values())
    assert "+ confidence: 0.9" in printed["quoth history cause"]
    assert "checkout-api tier 2 (wiki" in printed["quoth conflicts"]
    assert re.search("Withdrawn.*legacy-db.*cleanup-1", printed["quoth entity checkout-api"], re.S)
    assert any("storefront -> checkout-api -> expired" in out for out in printed.values())


def test_claims_as_of_a_commit_have_the_fixed_keys(cli, repo):
    v1, _ = tell(repo)
    (row,) = cli("claims", "--as-of", v1.commit, "--json").rows
    keys = "id subject predicate object fields kind status commit recorded_at ended_at valid_from"
    assert {*keys.split(), "valid_to", "superseded_by", "provenance"} <= set(row)
    assert (row["id"], row["status"], row["fields"]) == (v1.id, "active", {})


def test_an_empty_or_undated_answer_says_why(cli, repo):
    assert "Nothing has been written" in cli("claims").stderr
    repo.define(OPEN)
    repo.record(say("a", "to", "b", kind="candidate"), by())
    assert "--kind all" in cli("claims").stderr
    assert "--as-of 2020-01-01" in cli("claims", "--kind", "all", "--valid-at", "2020-01-01").stderr


def test_a_long_list_is_paged_but_json_is_whole(cli, repo):
    repo.define(OPEN)
    with repo.transaction(by()) as transaction:
        for n in range(53):
            transaction.record(say("a", "value", n))
    after = re.search(r"--after (\w+)", cli("claims").stderr)[1]
    assert [row["object"] for row in cli("claims", "--after", after, "--json").rows] == [50, 51, 52]
    assert "--offset 50" in cli("entity", "a").stderr
    assert len(cli("entity", "a", "--json").rows) == 53


def test_show_gives_the_quotes_match_and_the_last_confirmation(cli, repo):
    repo.define(OPEN)
    said = [say("a", "to", "b", quote="never said")]
    repo.record_many(said, by(Source(name="doc", text="one")))
    repo.record_many(said, by(Source(name="doc", text="two"), run="again"))
    shown = cli("show", next(repo.now().claims()).id).stdout
    assert "NOT found" in shown
    assert re.search("Last confirmed.*run again", shown)
    assert head_token(repo.now()) in cli("log").stdout


def test_users_text_stays_text_in_a_terminal(cli, repo):
    repo.define(OPEN)
    text = "[red]\x1b[2J"
    id = repo.record(say(text, text, "b", fields={text: text}), by(reason=text)).id
    entity = ("entity", text)
    for words in [
        *(("claims",), ("show", id), ("history", id), ("log",), ("paths", text, "b")),
        *(entity, (*entity, "--history")),
    ]:
        printed = cli(*words).stdout
        assert "\x1b" not in printed
        assert r"[red]\x1b[2J" in printed
