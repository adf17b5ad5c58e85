"""Sends a call to a server, again if need be, and reads the reply."""

import json
import os
import random
import re
import socket
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx2

from quoth.api.remote import messages
from quoth.model.errors import InvalidInput, LimitExceeded, OutcomeUnknown, QuothError, Unavailable

Body = bytes | Callable[[], Iterable[bytes]]
"""A long body is a function that gives it from its start, so that it can be sent again."""

_LONGEST_WAIT = 600.0
"""Seconds for which one call waits out a rate limit."""

_LEAST_SILENCE = 10.0
"""A server at work sends a line several times a second, so a connection this silent is lost."""


class _Lost(Exception):
    """The call had no reply, and may be sent again."""


class _Limited(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Transport:
    """It is safe across threads, and a forked process makes connections of its own."""

    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        self.url, self._timeout = _origin(url), timeout
        if not (token := (token or "").strip()):
            raise InvalidInput(
                f"The server at {self.url} needs a token. Set QUOTH_TOKEN to one that was made "
                "there with `quoth token create`."
            )
        if not re.fullmatch(r"[!-~]+", token):
            raise InvalidInput("That is not a token: it has a space or another odd character.")
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/x-ndjson",
            messages.VERSION_HEADER: messages.own_version(),
        }
        self._clients: dict[int, httpx2.Client] = {}
        self._is_closed = self._was_reached = False

    def close(self) -> None:
        self._is_closed = True
        if client := self._clients.pop(os.getpid(), None):
            client.close()

    def send(
        self,
        path: str,
        body: Body,
        *,
        key: str | None = None,
        progress: Callable[..., None] | None = None,
    ) -> dict[str, Any]:
        """The reply's last line. A write has a `key`, by which the server does it only once."""
        headers = {"Idempotency-Key": key} if key else {}
        started, lost_at, pause, may_have_arrived = time.monotonic(), None, 0.02, False
        while True:
            sent_at = time.monotonic()
            try:
                return self._exchange(path, body, headers, progress)
            except _Limited as limited:
                if time.monotonic() + limited.seconds > started + _LONGEST_WAIT:
                    message = f"The server at {self.url} keeps refusing requests as too many."
                    raise messages.error_of(Unavailable, "rate_limited", message) from None
                time.sleep(limited.seconds * random.uniform(1, 1.2))
            except _Lost as lost:
                unsent = isinstance(lost.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
                may_have_arrived |= not unsent
                now = time.monotonic()
                # A long call that the server was still answering earns its patience anew.
                if lost_at is None or (lost.args[1:] and now - sent_at > self._timeout):
                    lost_at = now
                if now - lost_at > self._timeout:
                    raise self._given_up(lost.args[0], bool(key) and may_have_arrived) from None
                time.sleep(pause)
                pause = min(2 * pause, 1.0)

    def _exchange(
        self, path: str, body: Body, headers: dict[str, str], progress: Callable[..., None] | None
    ) -> dict[str, Any]:
        content = body if isinstance(body, bytes) else body()
        url, answering = f"{self.url}{messages.PATH}/{path}", []
        try:
            with self._client().stream("POST", url, content=content, headers=headers) as response:
                self._was_reached, last = True, None
                if response.status_code != 200 or messages.VERSION_HEADER not in response.headers:
                    raise self._refusal(response)
                for reply in _lines(response.iter_bytes()):
                    answering = [True]
                    if "progress" not in reply:
                        last = reply
                    elif progress and reply["progress"]:
                        progress(*reply["progress"])
        except httpx2.TransportError as error:
            self._refuse_hopeless(error)
            raise _Lost(str(error) or type(error).__name__, *answering) from error
        if last is None:
            raise _Lost("its reply was cut short", *answering)
        return last

    def _client(self) -> httpx2.Client:
        if self._is_closed:
            raise Unavailable("This repository has been closed. Connect again.")
        if (process := os.getpid()) not in self._clients:
            client = httpx2.Client(
                headers=self._headers,
                timeout=max(self._timeout, _LEAST_SILENCE),
                limits=httpx2.Limits(max_connections=None, keepalive_expiry=50),
                follow_redirects=False,
                # A proxy that the environment names would see the token of plain HTTP.
                trust_env=self.url.startswith("https:"),
            )
            # These say nothing that the server needs, and every header costs time at both ends.
            for name in ("Accept", "Accept-Encoding", "Connection"):
                del client.headers[name]
            self._clients.setdefault(process, client)
        return self._clients[process]

    def _refuse_hopeless(self, error: BaseException) -> None:
        """A wrong address or certificate will not mend, so it is reported at once."""
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise Unavailable(
                    f"The certificate of {self.url} is not trusted: "
                    f"{getattr(cause, 'verify_message', cause)}. If your own authority signed it, "
                    "set SSL_CERT_FILE to that authority's certificate. The token was not sent."
                ) from None
            is_wrong = isinstance(cause, ConnectionRefusedError | socket.gaierror)
            is_plain = getattr(cause, "reason", "") == "WRONG_VERSION_NUMBER"
            if (is_wrong or is_plain) and not self._was_reached:
                why = "it does not speak HTTPS" if is_plain else str(error)
                raise self._given_up(why, may_have_written=False) from None
            cause = cause.__cause__ or cause.__context__

    def _refusal(self, response: httpx2.Response) -> Exception:
        """What to raise for a request that was stopped before its operation began."""
        status, said = response.status_code, {}
        with suppress(ValueError, TypeError, KeyError):
            found = json.loads(next(response.iter_bytes(100_000), b""))
            said = {part: str(found[part]) for part in ("code", "message")}
        if status == 429:
            wait = response.headers.get("retry-after", "")
            return _Limited(max(float(wait), 0.1) if wait.isdecimal() else 1.0)
        if status in (408, 502, 503, 504):
            return _Lost(said.get("message", f"its proxy answered {status}").removesuffix("."))
        if response.is_redirect:
            return Unavailable(
                f"{self.url} redirects to {response.headers.get('location', '')[:200]}, and a "
                "token is never sent on. If that is the server, connect to it by that address."
            )
        if status == 413 and not said:
            return LimitExceeded(
                f"The proxy at {self.url} refuses a request of this size. Nothing was written. "
                "Whoever runs it can allow more: in nginx, with `client_max_body_size 0`."
            )
        if status == 401 and said:
            unknown = f"The server at {self.url} does not know this token. Check QUOTH_TOKEN."
            message = said["message"] if said["message"].startswith("This token") else unknown
            return messages.error_of(Unavailable, said["code"], message)
        if said and status not in (404, 405):
            kinds = {409: Unavailable, 413: LimitExceeded, 422: InvalidInput}
            return messages.error_of(kinds.get(status, QuothError), **said)
        return Unavailable(
            f"{self.url} answered with status {status}. It is not a quoth server, or one too old "
            f"to serve this client, which is quoth {messages.own_version()}."
        )

    def _given_up(self, cause: str, may_have_written: bool) -> Unavailable:
        if may_have_written:
            return OutcomeUnknown(
                f"The connection to {self.url} broke during a write, and did not come back: "
                f"{cause}. Read the graph to see whether it was written."
            )
        return Unavailable(f"Cannot reach the server at {self.url}: {cause}.")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def _origin(url: str) -> str:
    """A server's scheme, host and port. Studio's address will do, and so will that of the API."""
    with suppress(ValueError, httpx2.InvalidURL):
        parts = urlsplit(url.strip())
        is_root = parts.path.rstrip("/") in ("", "/api") and "@" not in parts.netloc
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_root:
            origin = f"{parts.scheme}://{parts.netloc}"
            if parts.scheme == "https" or is_loopback(httpx2.URL(origin).host):
                return origin
            raise InvalidInput(
                f"The token would cross the network unencrypted to {origin}. Use https://."
            )
    # It is not quoted, since it may hold a password.
    raise InvalidInput(
        "A server's address is like https://quoth.example.com, with no path and no login."
    )


def _lines(chunks: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """Each whole line. One that was cut short is left out."""
    begun: list[bytes] = []
    for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield json.loads(b"".join([*begun, end]))
            begun = []
        begun.append(rest)
