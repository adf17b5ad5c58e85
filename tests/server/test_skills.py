"""`quoth skills install`."""

import sys

import yaml

SKILL, COMMAND = ".claude/skills/quoth/SKILL.md", ".opencode/commands/quoth.md"


def written(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_each_tool_gets_a_file_in_its_own_convention(cli, tmp_path):
    claude, opencode = cli("skills", "install", tmp_path, "--graph", "team", "--json").rows
    assert written(tmp_path) == {SKILL, COMMAND}
    _, front, body = (tmp_path / SKILL).read_text().split("---\n")
    assert yaml.safe_load(front)["name"] == "quoth"
    assert 0 < len(yaml.safe_load(front)["description"]) <= 1024
    assert "never edit" in body
    _, front, body = (tmp_path / COMMAND).read_text().split("---\n")
    assert list(yaml.safe_load(front)) == ["description"]
    assert "$ARGUMENTS" in body
    arguments = ["-P", "-m", "quoth_cli", "mcp", "--graph", "team"]
    assert claude["mcp"]["mcpServers"]["quoth"]["args"] == arguments
    assert opencode["mcp"]["mcp"]["servers"]["quoth"]["command"] == [sys.executable, *arguments]


def test_nothing_is_overwritten_unasked(cli, tmp_path):
    assert "claude mcp add quoth --" in cli("skills", "install", tmp_path).stdout
    original = (tmp_path / SKILL).read_text()
    (tmp_path / SKILL).write_text("mine")

    rows = cli("skills", "install", tmp_path, "--json", status=1).rows
    assert [row["outcome"] for row in rows] == ["kept", "unchanged"]
    assert (tmp_path / SKILL).read_text() == "mine"
    cli("skills", "install", tmp_path, "--force")
    assert (tmp_path / SKILL).read_text() == original


def test_a_link_is_never_written_through(cli, tmp_path):
    (tmp_path / SKILL).parent.mkdir(parents=True)
    (tmp_path / SKILL).symlink_to(tmp_path / "elsewhere")
    cli("skills", "install", tmp_path, "--only", "claude", status=1)
    cli("skills", "install", tmp_path, "--only", "claude", "--force")
    assert written(tmp_path) == {SKILL}


def test_a_users_own_files_go_in_their_home(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    cli("skills", "install", "--user")
    assert written(tmp_path) == {SKILL, ".config/opencode/commands/quoth.md"}
