from manual import follow, python_of


def test_the_page_runs_as_it_is_written(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow("context-and-search.md#context", cli) == 2
    names = {}
    exec(python_of("context-and-search.md#context"), names)
    assert names["sources"] == {1: "teams.csv", 2: "teams.csv"}
