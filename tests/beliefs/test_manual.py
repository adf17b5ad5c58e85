"""The pages on beliefs and aliases print what they say."""

from manual import follow, python_of


def test_the_page_on_beliefs(cli, repo, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert follow("beliefs.md#..aliases", cli) > 10
    exec(python_of("beliefs.md"), {"repo": repo})
    assert capsys.readouterr().out.splitlines() == [
        "director Ridley Scott 2 False",
        "studio 20th Century Fox 1 False",
        "editor found it wrong.",
    ]


def test_the_page_on_aliases(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("beliefs.md#aliases", cli) > 8
