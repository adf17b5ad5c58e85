"""Files that teach coding agents to use quoth, each in its tool's own convention."""

from quoth_server.skills.files import Skill, Tool, install
from quoth_server.skills.setup import command, configuration

__all__ = ["Skill", "Tool", "command", "configuration", "install"]
