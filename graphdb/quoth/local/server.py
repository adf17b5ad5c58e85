"""Starts, finds and stops the server of one home.

Every command comes through here, so finding a running server costs a few small reads and no
heavy import. Whatever only a start or a stop needs is imported when one happens.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from quoth.local import process
from quoth.local.distribution import EMBEDDED, Distribution
from quoth.local.home import HOST, USERNAME, Home
from quoth.model.errors import Unavailable


@dataclass(frozen=True)
class Address:
    """How to reach a server. `browser` is the URL of its Neo4j Browser."""

    uri: str
    username: str
    password: str = field(repr=False)
    browser: str
    pid: int


class Server:
    """The embedded Neo4j whose data is in `home`: by default `QUOTH_HOME`, else the user's own.

    The server outlives the process that starts it. Any number of threads and processes may call
    these methods at once. Every failure is an `Unavailable` that says what to do next.
    """

    _distribution: Distribution = EMBEDDED

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self._home = Home(Path(home or _default_home()).expanduser().resolve())

    @property
    def home(self) -> Path:
        """The folder that holds the data, the password and the logs."""
        return self._home.root

    def status(self) -> Address | None:
        """The address of the server if it is ready for queries. Starts and writes nothing."""
        with self._explained():
            pid, ports = self._home.read_pid(), self._home.read_ports()
            if pid and ports and process.serves(pid, self._home) and process.accepts(ports.bolt):
                return Address(
                    uri=f"bolt://{HOST}:{ports.bolt}",
                    username=USERNAME,
                    password=self._home.read_password(),
                    browser=f"http://{HOST}:{ports.http}/browser/",
                    pid=pid,
                )
            return None

    def start(self) -> Address:
        """Return the address of the running server, after fetching and starting it if need be."""
        if address := self.status():
            return address
        from quoth.local.launch import launch

        with self._explained(), self._locked():
            if address := self.status():
                return address
            self._home.pid.unlink(missing_ok=True)
            self._home.write_pid(launch(self._home, self._distribution))
            if address := self.status():
                return address
        raise Unavailable(f"Neo4j stopped just after it started. Its log is {self._home.log}.")

    def stop(self) -> bool:
        """Shut the server down and wait until it has gone. Return whether one was running."""
        if not self.home.is_dir():
            return False
        with self._explained(), self._locked():
            self._home.pid.unlink(missing_ok=True)
            running = process.find(self._home)
            if running:
                process.end(running)
            return running is not None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._home.lock):
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Unavailable(
                f"Cannot run Neo4j in {self.home}: {error}.\n"
                "QUOTH_HOME and QUOTH_CACHE must name folders that you can write to."
            ) from error


def _default_home() -> str:
    if home := os.environ.get("QUOTH_HOME"):
        return home
    import platformdirs

    return platformdirs.user_data_dir("quoth", appauthor=False)
