"""Records what an agent says, with no schema or receipt set up. MCP's tools write through it."""

from quoth.memory.conversation import CONVERSATION, in_run, step
from quoth.memory.remembering import Saying, other_values, remember
from quoth.memory.schemas import Schemas

__all__ = ["CONVERSATION", "Saying", "Schemas", "in_run", "other_values", "remember", "step"]
