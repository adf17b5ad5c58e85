"""Creates, revokes and finds tokens. The history of a name is one chain of system claims."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, get_args

from quoth.api import Role
from quoth.format.encoding import shown
from quoth.forwarding import is_remote
from quoth.ledger import (
    ChangeSet,
    Needs,
    Note,
    Reader,
    Repository,
    new_run_id,
    open_graph,
    system_receipt,
    writer_of,
)
from quoth.model.claim import Claim
from quoth.model.errors import Conflict, InvalidInput, NeedsDatabase, NotFound
from quoth.model.names import graph_name
from quoth.model.provenance import Provenance
from quoth.model.run import SYSTEM_AGENT
from quoth.model.times import stamp, utc
from quoth.tokens import values
from quoth.tokens.values import NewToken, Token

PREFIX = "quoth_"
"""Every secret begins so, which lets a scanner for leaked secrets know one."""


def create_token(
    repo: Repository,
    name: str,
    *,
    role: Role = "read",
    graphs: Sequence[str] | None = None,
    expires_at: datetime | None = None,
    agent: str | None = None,
) -> NewToken:
    """Create a token for the repository's database. `name` becomes the agent of all its writes.

    It opens `graphs`, or else the repository's own graph. `agent` is who creates it. A name has
    one active token at a time, and can be given again once that has expired or been revoked.
    """
    _check(name, role, expires_at)
    graphs = _graphs([repo.graph] if graphs is None else graphs)
    register = Register(repo)
    claims = register._claims(name)
    if any(token.status == "active" for token in _tokens(claims).values()):
        raise Conflict(
            f"There is already an active token named {shown(name)}. "
            "Choose another name, or revoke that one first."
        )
    secret = PREFIX + secrets.token_urlsafe(32)
    fields = {"hash": _hash(secret), "role": role, "graphs": graphs}
    expiry = {"expires_at": expires_at and stamp(expires_at)}
    register._append(claims, name, "created", fields | expiry, agent)
    return NewToken(**dict(_tokens(register._claims(name))[_hash(secret)]), token=secret)


def revoke_token(repo: Repository, name: str, *, agent: str | None = None) -> Token:
    """Revoke a name's token. Every server refuses it from its next request on.

    `agent` is who revokes it. Revoking it again changes nothing.
    """
    register = Register(repo)
    if not (claims := register._claims(name)):
        raise NotFound(f"There is no token named {shown(name)}. `quoth token list` shows them.")
    if claims[-1].object == "created":
        register._append(claims, name, "revoked", {}, agent)
    return list(_tokens(register._claims(name)).values())[-1]


def list_tokens(repo: Repository) -> list[Token]:
    """Every token of the repository's database, expired and revoked ones too, oldest first."""
    return list(Register(repo)._current().values())


class Register:
    """A server's view of the tokens. It is safe across threads."""

    def __init__(self, repo: Repository) -> None:
        if is_remote(repo):
            raise NeedsDatabase(
                "Managing tokens needs the database's password. Do it where the server runs, "
                "without QUOTH_URL."
            )
        self._writer = writer_of(open_graph(repo, values.GRAPH))
        self._seen: tuple[object, dict[str, Token]] = (None, {})

    def find(self, secret: str) -> Token | None:
        """The token with this secret as it stands now, whatever its status."""
        return self._current().get(_hash(secret)) if secret.startswith(PREFIX) else None

    def recall(self, secret: str) -> Token | None:
        """The token as `find` last saw it, with no call to the database. It may be outdated."""
        return self._seen[1].get(_hash(secret))

    def _current(self) -> dict[str, Token]:
        """Tokens by hash. Only the head is read, unless it has moved."""
        reader, seen = self._writer.now(), self._seen
        if seen[0] != (head := (reader.commit, reader.written_at)):
            seen = self._seen = head, _tokens(_all(reader))
        return seen[1]

    def _claims(self, name: str) -> list[Claim]:
        reader = self._writer.now()
        return list(reader.select("ledger/read/system_claims", subject=name, predicate="token"))

    def _append(
        self, claims: list[Claim], name: str, event: str, fields: dict[str, Any], agent: str | None
    ) -> None:
        by = system_receipt("quoth/token/1", new_run_id("token"), Provenance(agent=agent).agent)
        note = Note(by, name, "token", event, fields)
        self._writer.write([_Next(name, note, claims[-1].id if claims else None)])


@dataclass(frozen=True)
class _Next:
    """Writes a name's next event, provided that `last` is still its last."""

    name: str
    note: Note
    last: str | None

    def need(self, needs: Needs) -> None:
        self.note.need(needs)

    def plan(self, changes: ChangeSet) -> str:
        held = changes.state.slots.get(self.note.encoded.slot, ())
        if next((each.id for each in held if each.status == "active"), None) != self.last:
            raise Conflict(f"Someone else has just changed the token {shown(self.name)}.")
        return self.note.plan(changes)


def _all(reader: Reader) -> list[Claim]:
    return list(reader.select("ledger/read/system_predicate", predicate="token"))


def _tokens(claims: list[Claim]) -> dict[str, Token]:
    revocations = {claim.id: claim for claim in claims if claim.object == "revoked"}
    tokens = {}
    for claim in claims:
        if claim.object == "created":
            fields, revoked = dict(claim.fields), revocations.get(claim.superseded_by or "")
            hash = fields.pop("hash")
            tokens[hash] = Token(
                id=claim.id,
                name=claim.subject,
                created_at=claim.recorded_at,
                created_by=claim.provenance.agent,
                revoked_at=revoked.recorded_at if revoked else None,
                revoked_by=revoked.provenance.agent if revoked else None,
                **fields,
            )
    return tokens


def _hash(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash or a salt would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()


def _check(name: str, role: str, expires_at: datetime | None) -> None:
    if not 0 < len(name) <= 100 or name != name.strip() or not name.isprintable():
        raise InvalidInput(
            "A token's name is one line of 1 to 100 characters, with no space at either end."
        )
    if name.casefold() == SYSTEM_AGENT:
        raise InvalidInput(f'"{SYSTEM_AGENT}" is the agent of quoth\'s own work. Choose another.')
    if role not in get_args(Role):
        raise InvalidInput(f"{shown(role)} is not a role. Choose read, draft, review or write.")
    if expires_at and utc(expires_at) <= datetime.now(UTC):
        raise InvalidInput(f"The token would have expired already, at {stamp(expires_at)}.")


def _graphs(given: Sequence[str]) -> list[str]:
    if isinstance(given, str) or not given:
        raise InvalidInput("Give a token's graphs as a list of at least one name.")
    for name in given:
        if name == values.GRAPH:
            raise InvalidInput(f"No token can open {name}, where the tokens are recorded.")
        if name != "*":
            graph_name(name.removesuffix("*"))
    return list(dict.fromkeys(given))
