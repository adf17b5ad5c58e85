"""From a question in plain words to cited facts and passages, ready for a model's prompt."""

from quoth.context.assembling import context
from quoth.context.values import Citation, CitedPassage, Context, Fact

__all__ = ["Citation", "CitedPassage", "Context", "Fact", "context"]
