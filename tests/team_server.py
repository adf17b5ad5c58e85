"""A real quoth server on loopback, in a thread of this process."""

import threading
from contextlib import contextmanager

import uvicorn

from quoth_server.rest import listening

TOKEN = "a-token-for-the-tests"


@contextmanager
def serving(app):
    """Gives the address at which an application answers."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with listening.listen(0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(30)
