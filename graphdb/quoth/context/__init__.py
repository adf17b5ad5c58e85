"""From a question in plain words to cited facts and passages, ready for a model's prompt."""

from quoth.context.assembling import context
from quoth.context.values import Citation, Context, Excerpt, Fact

__all__ = ["Citation", "Context", "Excerpt", "Fact", "context"]
