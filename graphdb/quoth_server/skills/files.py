"""Writes the skill for Claude Code, and the command for OpenCode."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Literal

from quoth import InvalidInput
from quoth.model.base import Frozen

Tool = Literal["claude", "opencode"]

_TEXT: dict[Tool, str] = {
    "claude": """\
---
name: quoth
description: Looks up, records and corrects knowledge in quoth, a shared memory of claims with \
receipts. Use before a task that earlier knowledge could inform, when asked to remember or correct \
something or where a fact came from, and after a task to record what was used and how it went.
---

{guide}""",
    "opencode": """\
---
description: Look up, record or correct knowledge in quoth, and record what was used
---

{guide}
## The request

Do what follows in that way. If nothing follows, record what this session learned and used.

$ARGUMENTS
""",
}


class Skill(Frozen):
    """One tool's file. A file that was `kept` differs from quoth's, and was left as it is."""

    tool: Tool
    path: Path
    outcome: Literal["written", "unchanged", "kept"]


def install(tool: Tool, project: Path | None, *, force: bool = False) -> Skill:
    """Write a tool's file in a project's folder or, with None, for all of the user's projects.

    Only `force` replaces a file that is there.
    """
    path = _path(tool, project)
    guide = files(__package__).joinpath("guide.md").read_text(encoding="utf-8")
    content = _TEXT[tool].format(guide=guide).encode()
    try:
        if path.is_file() and path.read_bytes() == content:
            return Skill(tool=tool, path=path, outcome="unchanged")
        if os.path.lexists(path) and not force:
            return Skill(tool=tool, path=path, outcome="kept")
        path.parent.mkdir(parents=True, exist_ok=True)
        # A link is replaced, so that the file it points at is not.
        path.unlink(missing_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
    return Skill(tool=tool, path=path, outcome="written")


def _path(tool: Tool, project: Path | None) -> Path:
    if tool == "claude":
        own = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        return (project / ".claude" if project else own) / "skills" / "quoth" / "SKILL.md"
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"
    return (project / ".opencode" if project else own) / "commands" / "quoth.md"
