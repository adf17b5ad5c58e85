"""Where the `quoth` command starts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


def main() -> None:
    # Importing takes long enough for a Ctrl-C to land in it.
    try:
        # Neo4j's driver imports these if it can, so that it could send their values. quoth sends
        # none, and they would cost every command half a second and 64 MB.
        with _hidden("pandas", "pyarrow"):
            from quoth_cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def _hidden(*packages: str) -> Iterator[None]:
    """For the time being, importing these fails."""
    names = set(packages) - sys.modules.keys()
    sys.modules.update(dict.fromkeys(names))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in names:
            del sys.modules[name]


if __name__ == "__main__":
    main()
