"""The REST API. It needs `quoth[server]`."""

from quoth.extras import require

require("server", "The REST API")

from quoth_server.rest.app import create_app  # noqa: E402

__all__ = ["create_app"]
