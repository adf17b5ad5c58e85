"""Turns the secret that a request bears into what it may reach, or refuses it."""

import asyncio
import time
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from secrets import compare_digest

from quoth import QuothError
from quoth.tokens import Token
from quoth.tokens.register import Register
from quoth_server.access import Graphs, Service

RATE = 100
"""Requests a second for each named token."""

_BURST = 10
"""Seconds' worth of requests that may come at once."""

_TRACKED = 10_000


class Unauthorized(QuothError):
    """The token is missing, unknown, expired or revoked."""

    code = "unauthorized"


class RateLimited(QuothError):
    """The token has made too many requests."""

    code = "rate_limited"


class Gate:
    """Admits named tokens, and the single user's `secret` if there is one. Use it in one loop."""

    def __init__(self, graphs: Graphs, secret: str | None, rate: int) -> None:
        self._graphs, self._secret, self._rate = graphs, secret, rate
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()
        # Long requests can fill the application's own threads, and must not hold up this check.
        self._threads = ThreadPoolExecutor(40, "quoth-gate")

    async def admit(self, secret: str, address: str) -> Service:
        if self._secret and compare_digest(secret.encode(), self._secret.encode()):
            return Service(self._graphs)
        if not secret:
            raise self._unknown()
        # Counting comes first, so that a refusal never waits for the database.
        known = self._register.recall(secret)
        self._count(known.id if known else address)
        token = await asyncio.get_running_loop().run_in_executor(
            self._threads, self._active, secret
        )
        return Service(self._graphs, token, partial(self._active, secret))

    @cached_property
    def _register(self) -> Register:
        return Register(self._graphs.served)

    def _active(self, secret: str) -> Token:
        if (token := self._register.find(secret)) is None:
            raise self._unknown()
        if token.status != "active":
            ended = "was revoked" if token.revoked_at else "expired"
            raise Unauthorized(
                f"This token {ended} on {token.revoked_at or token.expires_at:%Y-%m-%d}. "
                "Whoever runs the server can make another, with `quoth token create`."
            )
        return token

    def _unknown(self) -> Unauthorized:
        printed = "`quoth serve` or " if self._secret else ""
        return Unauthorized(
            f"Send the token that {printed}`quoth token create` printed, "
            "as Authorization: Bearer TOKEN."
        )

    def _count(self, who: str) -> None:
        """Take one request from an allowance that refills at the rate, up to a burst."""
        now, most = time.monotonic(), self._rate * _BURST
        left, then = self._allowances.pop(who, (most, now))
        left = min(most, left + (now - then) * self._rate)
        self._allowances[who] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > _TRACKED:
            self._allowances.popitem(last=False)
        if left < 1:
            raise RateLimited(
                f"The limit is {self._rate:,} requests a second, in bursts of up to {most:,}. "
                "Nothing was done. Wait a second, and try again."
            )
