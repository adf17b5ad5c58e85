"""What is known of a document's earlier readings."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from quoth.extract.report import Reason
from quoth.model.statement import Statement


@dataclass(frozen=True)
class Recipe:
    """All that decides a reading, besides the text. `prompt` is a digest."""

    extractor: str
    schema_version: str
    model: str
    prompt: str


@dataclass(frozen=True, slots=True)
class LastReading:
    """What one extractor last did with a document. `recipe` is None if it has no reading now.

    `cited` says that the extractor may have claims from it. `unfinished` says that a later reading
    failed or was killed. `arrived` is the digest of a version that the graph has gained since.
    """

    recipe: Recipe | None
    text_digest: str | None
    cited: bool
    unfinished: bool
    arrived: str | None

    def outdated_by(self, version: str | None, text: str, recipe: Recipe) -> tuple[Reason, ...]:
        """Each reason to read the document now, given the digests of its version and its text."""
        if self.recipe is None:
            return ("new",)
        changed: dict[Reason, bool] = {
            "text": self.text_digest != text,
            "schema": self.recipe.schema_version != recipe.schema_version,
            "model": self.recipe.model != recipe.model,
            "prompt": self.recipe.prompt != recipe.prompt,
        }
        reasons = tuple(reason for reason, differs in changed.items() if differs)
        if reasons or not (self.unfinished or self.arrived not in (None, version)):
            return reasons
        return ("unfinished",) if self.unfinished else ("text",)


class EarlierClaim(NamedTuple):
    """A claim from an earlier reading, or a correction of one.

    It is `partial` if it is active, but comes from a reading that was killed.
    `revert` tells if a revert ended it or brought it back: since the text last read first came
    ("current"), or before that ("lapsed").
    """

    id: str
    statement: Statement
    schema_version: str
    state: Literal["active", "partial", "corrected", "reverted"]
    revert: Literal["current", "lapsed"] | None


class Holding(NamedTuple):
    """An extractor has read the document `name`, and has so many active claims from it."""

    name: str
    extractor: str
    claims: int
