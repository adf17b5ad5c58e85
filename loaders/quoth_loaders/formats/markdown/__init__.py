"""Documents: each is a source with its text, and its front matter becomes claims."""

from quoth_loaders.formats.markdown.reader import Markdown

__all__ = ["Markdown"]
