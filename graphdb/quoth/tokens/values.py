"""What is known of a token."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field, computed_field

from quoth.api import Role
from quoth.model.base import Frozen

GRAPH = "quoth.tokens"
"""The graph in which tokens are recorded."""


class Token(Frozen):
    """A token, without its secret. `id` is that of the claim which records its creation.

    One of `graphs` that ends in `*` stands for every graph whose name begins so.
    """

    id: str
    name: str
    role: Role
    graphs: tuple[str, ...]
    created_at: datetime
    created_by: str | None = None
    expires_at: datetime | None = None
    revoked_at: datetime | None = None
    revoked_by: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["active", "expired", "revoked"]:
        """As of this instant."""
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= datetime.now(UTC) else "active"


class NewToken(Token):
    """A token that has just been created. `token` is its secret, which cannot be read again."""

    token: str = Field(repr=False)


def opens(graphs: Iterable[str], graph: str) -> bool:
    """Whether a token for these `graphs` opens that one. None opens the graph of tokens."""
    return graph != GRAPH and any(
        graph.startswith(each[:-1]) if each.endswith("*") else graph == each for each in graphs
    )
