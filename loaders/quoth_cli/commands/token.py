"""`quoth token`."""

import getpass
import os
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

import quoth
from quoth import InvalidInput
from quoth.model.times import parse_time
from quoth.tokens import Role, create_token, list_tokens, revoke_token
from quoth_cli.options import Json
from quoth_cli.output import emit, remark, when
from quoth_cli.render import id_text, print_table, say

app = typer.Typer(help="Create, list and revoke the named tokens that `quoth serve` accepts.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The person or agent who holds it.")]

_PERIOD = re.compile(r"(\d{1,5}) ?([smhdw])")
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}


@app.command()
def create(
    name: Name,
    role: Annotated[
        Role,
        typer.Option(help="`draft` adds writes to drafts; `review`, decisions; `write`, all."),
    ] = "read",
    graphs: Annotated[
        list[str] | None,
        typer.Option(
            "--graph",
            metavar="NAME",
            help="A graph that it opens; repeat for more. `'team*'` is all that begin so. "
            "Default: QUOTH_GRAPH, or `default`.",
        ),
    ] = None,
    expires: Annotated[
        str,
        typer.Option(metavar="WHEN", help="A period such as `12h` or `30d`, a date, or `never`."),
    ] = "90d",
    as_json: Json = False,
) -> None:
    """Create a token, and print it this once. NAME will be the agent of all that it writes.

    Example: `quoth token create triage-bot --role write --graph team`
    """
    expires_at = _expiry(expires)
    with quoth.connect() as repo:
        made = create_token(
            repo, name, role=role, graphs=graphs, expires_at=expires_at, agent=_operator()
        )
    if as_json:
        emit(made)
        return
    print(made.token, flush=True)
    ends = f"expires at {when(expires_at)} UTC" if expires_at else "never expires"
    remark(
        f"This is the token of {name}. Keep it now, as it cannot be shown again.\n"
        f"It may {role} in {', '.join(made.graphs)}, and {ends}."
    )


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List the tokens, expired and revoked ones too. Their secrets are not stored.

    Example: `quoth token list`
    """
    with quoth.connect() as repo:
        tokens = list_tokens(repo)
    if not tokens:
        remark("There are no tokens yet. Make one with `quoth token create NAME`.")
    if as_json:
        for token in tokens:
            emit(token)
        return
    rows = (
        (
            id_text(token.id),
            token.name,
            token.role,
            ", ".join(token.graphs),
            token.status,
            when(token.created_at),
            when(token.revoked_at or token.expires_at) or "never",
        )
        for token in tokens
    )
    print_table(["Id", "Name", "Role", "Graphs", "Status", "Created", "Ends"], rows)


@app.command()
def revoke(name: Name, as_json: Json = False) -> None:
    """Revoke a token. Servers refuse it from the next request on; what it wrote stays.

    Example: `quoth token revoke triage-bot`
    """
    with quoth.connect() as repo:
        revoked = revoke_token(repo, name, agent=_operator())
    if as_json:
        emit(revoked)
    else:
        say(f"Revoked the token of {name}.")


def _expiry(text: str) -> datetime | None:
    text = text.strip().lower()
    if text == "never":
        return None
    if period := _PERIOD.fullmatch(text):
        return datetime.now(UTC) + timedelta(seconds=int(period[1]) * _SECONDS[period[2]])
    try:
        return parse_time(text, end=True)
    except InvalidInput:
        raise InvalidInput(
            f'"{text}" is not an expiry. Give a period such as 12h or 30d, a date, or never.'
        ) from None


def _operator() -> str | None:
    """Who is running the command, for the receipt."""
    # A container may run as a user id that has no name.
    with suppress(KeyError, OSError):
        return os.environ.get("QUOTH_AGENT") or getpass.getuser()
    return None
