"""Where the `quoth` command starts."""

import sys


def main() -> None:
    # Importing takes long enough for a Ctrl-C to land in it.
    try:
        from quoth_cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
