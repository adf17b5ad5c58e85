"""Where a claim came from."""

from hashlib import sha256
from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag, model_validator

from quoth.model import limits
from quoth.model.base import Input, Name
from quoth.model.errors import InvalidInput


class Source(Input):
    """One version of a document or raw observation, identified by `name` and `digest`.

    The digest defaults to the SHA-256 of `text`. With neither, the newest recorded version of that
    name is meant. The first record of a version stands: a later `uri` or `text` is not added.
    `produced_by` is the effect whose result this is.
    """

    name: Name
    digest: Annotated[str, Field(max_length=200, pattern=r"^[^\n]*$")] | None = None
    uri: Annotated[str, Field(max_length=limits.STATEMENT)] | None = None
    text: str | None = Field(default=None, repr=False)
    produced_by: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _digest_the_text(cls, value: Any) -> Any:
        if not isinstance(value, dict) or not isinstance(text := value.get("text"), str):
            return value
        limits.check("The text of a source", len(text), limits.SOURCE_TEXT)
        try:
            encoded = text.encode()
        except UnicodeEncodeError:
            raise InvalidInput("The text of a source holds half of a surrogate pair.") from None
        return value if value.get("digest") else {**value, "digest": sha256(encoded).hexdigest()}


_NameOrSource = Annotated[
    Annotated[Name, Tag("name")] | Annotated[Source, Tag("version")],
    Discriminator(lambda value: "version" if isinstance(value, Source | dict) else "name"),
]


class Provenance(Input):
    """The receipt for a write. A claim needs a source, a run and a schema version.

    Inside `Repository.run`, the run and its agent need not be repeated.
    """

    source: _NameOrSource | None = None
    run: Name | None = None
    schema_version: Name | None = None
    agent: Name | None = None
    extractor: Name | None = None
    reason: Annotated[str, Field(max_length=limits.STATEMENT)] | None = None


class Receipt(Provenance):
    """A recorded receipt. Given to a write, it means the same version of the same source.

    `source` is empty once the source has been erased. For a document that has moved, it is the path
    at the snapshot's commit, and `first_name` is the name under which it is stored.
    """

    source: str
    run: str
    schema_version: str
    id: str
    source_id: str
    source_digest: str | None = None
    first_name: str | None = Field(default=None, exclude_if=lambda name: name is None)

    @property
    def stored_name(self) -> str:
        """The name that identifies the source at every commit."""
        return self.first_name or self.source
