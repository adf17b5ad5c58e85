"""Runs an application: on loopback, or beyond it with TLS or behind a proxy."""

import signal
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI

from quoth import InvalidInput
from quoth.api.remote.transport import is_loopback

HOST = "127.0.0.1"
PORT = 7480

_IDLE_SECONDS = 130
"""How long an idle connection stays open. A proxy keeps its own for a minute or two, and a request
that it sends just as the server closes one is lost. Uvicorn's default is 5."""


@dataclass(frozen=True)
class Exposure:
    """Where a server listens, and what encrypts its traffic. An unsafe one is refused.

    `proxy` is the address at which clients reach a proxy that does the encrypting.
    """

    host: str = HOST
    tls_cert: Path | None = None
    tls_key: Path | None = None
    proxy: str | None = None

    def __post_init__(self) -> None:
        if self.tls_key and not self.tls_cert:
            raise InvalidInput("--tls-key needs --tls-cert.")
        if self.tls_cert:
            self._check_certificate(self.tls_cert)
        if self.proxy is not None:
            origin(self.proxy)
        if not is_loopback(self.host) and not self.for_a_team:
            raise InvalidInput(
                f"On {self.host or 'every address'}, tokens would cross the network unencrypted. "
                "Give --tls-cert and --tls-key or, if a proxy does the encrypting, --proxy with "
                "its address, such as https://quoth.example.com."
            )

    @property
    def for_a_team(self) -> bool:
        """Whether other machines may reach it, so that it accepts only named tokens."""
        return bool(self.tls_cert or self.proxy)

    def address(self, listener: socket.socket) -> str:
        """Where clients find the server."""
        if self.proxy:
            return origin(self.proxy)
        bound, port = listener.getsockname()[:2]
        host = socket.gethostname() if ip_address(bound).is_unspecified else self.host
        scheme = "https" if self.tls_cert else "http"
        return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"

    def _check_certificate(self, cert: Path) -> None:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            # With no password given, OpenSSL would ask for one at the terminal.
            context.load_cert_chain(cert, self.tls_key, password="")
        except OSError as error:
            raise InvalidInput(
                f"Cannot use the certificate {cert} with the key {self.tls_key or 'in that file'}: "
                f"{error.strerror}. They must be a matching pair in PEM, with no password."
            ) from None


def origin(proxy: str) -> str:
    """A proxy's address, as a browser gives it in the header Origin."""
    with suppress(ValueError):
        parts = urlsplit(proxy.strip().lower())
        bare = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
        if parts.scheme == "https" and parts.hostname and parts.port != 0 and bare:
            return f"https://{parts.netloc.removesuffix(':443')}"
    raise InvalidInput(
        "--proxy is the address at which clients reach the proxy, with https and no path, "
        "such as https://quoth.example.com."
    )


def listen(port: int | None, exposure: Exposure | None = None) -> socket.socket:
    """A listening socket. With no port: the usual one or, for one user, any if that is taken."""
    exposure = exposure or Exposure()
    host, wanted = exposure.host, PORT if port is None else port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, wanted), family=family, backlog=1_024)
    except OSError as error:
        if port is None and not exposure.for_a_team:
            return listen(0, exposure)
        raise InvalidInput(
            f"Cannot listen on {host}, port {wanted}: {error.strerror}. "
            "Choose another port, or 0 for any."
        ) from None
    # Connections inherit this. Without it, each answer's body waits for its headers to be acked.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for every answer to end, and a feed that is followed never would.
        self.config.app.state.stopping.set()  # type: ignore[union-attr]
        await super().shutdown(sockets)


def serve(app: FastAPI, listener: socket.socket, exposure: Exposure | None = None) -> None:
    """Answer requests until the process is interrupted or terminated, and then return."""
    exposure = exposure or Exposure()
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=10,
        timeout_keep_alive=_IDLE_SECONDS,
        ssl_certfile=exposure.tls_cert,
        ssl_keyfile=exposure.tls_key,
    )
    # Uvicorn raises the signal again once it has stopped, which would skip the caller's clean-up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _Server(config).run([listener])
