"""Names for the schemas that quoth infers when a file names none."""

from collections.abc import Sequence
from hashlib import sha256

PREFIX = "inferred/"


def inferred_version(format: str, exceptions: Sequence[str]) -> str:
    """A version that depends only on the predicates that differ from the format's default.

    So a file keeps its schema as it grows, and reloading it supersedes only what changed.
    """
    if not exceptions:
        return PREFIX + format
    return f"{PREFIX}{format}-{sha256(ascii(sorted(exceptions)).encode()).hexdigest()[:8]}"
