"""The parser's place among the tokens."""

from quoth.model.errors import RefusedQuestion
from quoth.views.language.faults import NotUnderstood, pointing, refused
from quoth.views.language.tokens import Lexeme, tokenize
from quoth.views.language.tree import Kind, Part
from quoth.views.language.vocabulary import OWN


class Cursor:
    """It never goes back, so parsing takes time in proportion to the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens, self.bare = tokenize(text)
        self.index = 0

    def peek(self, ahead: int = 0) -> Lexeme:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    @property
    def here(self) -> int:
        return self.peek().start

    def at(self, *keys: str, ahead: int = 0) -> bool:
        """Whether these words or symbols come next, in this order."""
        return all(self.peek(ahead + step).key == key for step, key in enumerate(keys))

    def take(self, *keys: str) -> bool:
        if found := self.at(*keys):
            self.index += len(keys)
        return found

    def take_any(self, *keys: str) -> bool:
        return any(self.take(*key.split()) for key in keys)

    def expect(self, *keys: str) -> None:
        if not self.take(*keys):
            raise self.lost()

    def advance(self) -> Lexeme:
        token = self.peek()
        self.index += 1
        return token

    def named(self, kind: Kind) -> Part:
        """The next token, which must be a name."""
        if not self.peek().is_name:
            raise self.lost()
        if self.peek().name.startswith(OWN) and kind in ("binding", "variable"):
            raise self.refuse(f"Variables that start with {OWN} are quoth's own")
        token = self.advance()
        return Part(kind, token.start, token.end, name=token.name)

    def part(
        self, kind: Kind, start: int, *children: Part | None, name: str = "", marked: bool = False
    ) -> Part:
        """What was read from `start` to here."""
        end = self.tokens[self.index - 1].end
        return Part(kind, start, end, [child for child in children if child], name, marked)

    def lost(self) -> NotUnderstood:
        token = self.peek()
        what = repr(token.text[:40]) if token.text else "the end of the question"
        return NotUnderstood(pointing(f"quoth did not expect {what} here", self.text, token.start))

    def refuse(self, message: str, offset: int | None = None) -> RefusedQuestion:
        return refused(message, self.text, self.here if offset is None else offset)
