"""Keeps what the user said, so that a claim leads back to it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from secrets import token_hex

from quoth.ledger import Enclosing, Repository, inside
from quoth.model.errors import InvalidInput
from quoth.model.provenance import Source

CONVERSATION = "conversation"
"""The source of what an agent records with no other. The user's messages are named below it."""


def is_conversation(source: str) -> bool:
    return source.partition("/")[0] == CONVERSATION


def in_run(repo: Repository, id: str, agent: str | None) -> AbstractContextManager[None]:
    """A block whose writes name this run, with no record of its start or end."""
    return inside(Enclosing(id, agent, repo.graph))


@contextmanager
def step(
    repo: Repository, said: str | None, source: str | None, text: str | None = None
) -> Iterator[Source | str | None]:
    """Give the source that a write cites, if any. With the user's words, the block is a step.

    The words are stored once, as a source, so that erasing that source leaves none of them.
    """
    named: Source | str | None = source
    if text is not None:
        named = Source(name=CONVERSATION if source is None else source, text=text)
    if said is None:
        yield named
        return
    if not said.strip():
        raise InvalidInput("`said` is blank. Give the user's words, or leave it out.")
    digest = Source(name=CONVERSATION, text=said).digest or ""
    words = Source(name=f"{CONVERSATION}/{digest[:12]}", text=said)
    id = f"step-{token_hex(6)}"
    with repo.run(id, name="What the user said", inputs={"source": words.name}) as run:
        yield words if named in (None, CONVERSATION) else named
        run.consulted(words)
