"""A file or folder to read: the one place that opens, decompresses and decodes."""

import bz2
import gzip
import hashlib
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any, cast

from pydantic_core import from_json

from quoth.model import limits
from quoth.model.errors import InvalidInput, LimitExceeded

_COMPRESSED: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}

HEAD = 64_000
"""Characters from the start of a file by which its format is recognised."""

WHOLE = 256_000_000
"""Characters in a file that a format reads into memory at once."""


@dataclass(frozen=True)
class File:
    """A file or folder. It can be read any number of times.

    `name` is what users call it, without a compression suffix. It goes in messages and is the
    default source name; `path` may be a temporary copy. Every method raises only quoth's errors.
    """

    path: Path
    name: str
    encoding: str = "utf-8"
    uri: str | None = None

    @classmethod
    def at(cls, path: str | Path, encoding: str = "utf-8") -> "File":
        """The file or folder at this path."""
        path = Path(path)
        with _explained(str(path), encoding):
            path.stat()
            absolute = path.absolute()
            name = absolute.resolve().name if path.is_dir() else plain_name(path.name)
        return cls(path, name, encoding, absolute.as_uri())

    @property
    def is_folder(self) -> bool:
        return self.path.is_dir()

    @property
    def suffix(self) -> str:
        """Such as ".csv", in lower case."""
        return PurePath(self.name).suffix.lower()

    def files(self) -> list["File"]:
        """The files under a folder, but for hidden ones, in order and named by relative path."""
        with _explained(self.name, self.encoding):
            found = sorted(p.relative_to(self.path) for p in self.path.rglob("*") if p.is_file())
        return [
            File(
                self.path / relative,
                plain_name(relative.as_posix()),
                self.encoding,
                self.uri and (self.path / relative).absolute().as_uri(),
            )
            for relative in found
            if not any(part.startswith((".", "~$")) for part in relative.parts)
        ]

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the uncompressed bytes; for a folder, of its files' names and digests."""
        if self.is_folder:
            listing = "".join(f"{file.digest}  {file.name}\n" for file in self.files())
            return hashlib.sha256(listing.encode()).hexdigest()
        with self.binary() as stream:
            return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The uncompressed bytes."""
        opener = _COMPRESSED.get(self.path.suffix.lower(), partial(open, mode="rb"))
        with _explained(self.name, self.encoding), opener(self.path) as stream:
            yield stream

    @contextmanager
    def text(self, *, newline: str | None = None) -> Iterator[IO[str]]:
        """The text, with no byte-order mark. `newline` is as for `open`."""
        encoding = "utf-8-sig" if self.encoding.lower() in ("utf-8", "utf8") else self.encoding
        with self.binary() as stream:
            yield io.TextIOWrapper(stream, encoding, newline=newline)

    def lines(self, *, newline: str | None = None) -> Iterator[str]:
        """Each line with its end. One past the limit is refused before it is read whole."""
        with self.text(newline=newline) as stream:
            for number, line in enumerate(iter(partial(stream.readline, limits.LINE + 1), ""), 1):
                if len(line) > limits.LINE:
                    raise LimitExceeded(
                        f"{self.name}:{number}: the line has over {limits.LINE:,} characters."
                    )
                yield line

    @cached_property
    def head(self) -> str:
        """The start of the text, to recognise it by. Empty for a folder or undecodable bytes."""
        try:
            with self.text() as stream:
                return stream.read(HEAD)
        except InvalidInput:
            return ""

    def read_text(self, limit: int = WHOLE) -> str:
        """The whole text, with every line ending in a line feed."""
        with self.text() as stream:
            text = stream.read(limit + 1)
        if len(text) > limit:
            raise LimitExceeded(f"{self.name} has over {limit:,} characters. Split it.")
        return text

    def read_json(self) -> Any:
        """The whole file as one JSON value."""
        text = self.read_text()
        try:
            return from_json(text, allow_inf_nan=False)
        except (ValueError, TypeError) as error:
            raise InvalidInput(f"{self.name} is not valid JSON: {error}.") from None


def plain_name(name: str) -> str:
    """A file's name without its compression suffix, and with undecodable bytes replaced."""
    suffix = PurePath(name).suffix
    name = name.removesuffix(suffix) if suffix.lower() in _COMPRESSED else name
    return name.encode(errors="replace").decode()


@contextmanager
def _explained(name: str, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InvalidInput(
            f"{name} is not {encoding} text. Name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InvalidInput(f"Cannot read {name}: {reason}.") from None
