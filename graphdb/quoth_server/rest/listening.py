"""Runs an application on loopback."""

import signal
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from quoth import InvalidInput

PORT = 7480


def listen(port: int | None) -> socket.socket:
    """A listening socket. With no port given: the usual one, or any if that is taken."""
    try:
        return socket.create_server(("127.0.0.1", PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise InvalidInput(
            f"Cannot listen on port {port}: {error.strerror}. Choose another, or 0 for any."
        ) from None


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted or terminated, and then return."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
    # Uvicorn raises the signal again once it has stopped, which would skip the caller's clean-up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
