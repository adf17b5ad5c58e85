"""A file or folder to read: the one place that opens, decompresses and decodes."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any
from urllib.parse import quote

from quoth.model import limits
from quoth.model.errors import InvalidInput, LimitExceeded
from quoth_loaders.json_text import (
    has_repeats,
    is_fenced,
    parse,
    parse_with_repeats,
    repeated_in,
    unfenced,
)
from quoth_loaders.messages import shown

_COMPRESSED: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}

HEAD = 64_000
"""Characters from the start of a file by which its format is recognised."""

WHOLE = 256_000_000
"""Characters in a file that a format reads into memory at once."""

UNPACKED, RATIO = 256_000_000, 500
"""A compressed file may unpack to this many bytes, or to this many times its size."""

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
"""How the small text starts that Git LFS commits in place of a file."""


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
                self.uri
                and f"{self.uri.removesuffix('/')}/{quote(os.fsencode(relative.as_posix()))}",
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
        digest, expansion = hashlib.sha256(), Expansion(self)
        with self._opened() as stream:
            while block := stream.read(1 << 20):
                expansion.add(len(block))
                digest.update(block)
        return digest.hexdigest()

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The uncompressed bytes."""
        with self._opened() as stream:
            with self.path.open("rb") as stored:
                if stored.read(len(LFS_POINTER)) == LFS_POINTER:
                    raise InvalidInput(
                        f"{self.name} is a Git LFS pointer, not the file that it stands for. "
                        "Get that with `git lfs pull`, or with `git lfs fetch --all` for --git."
                    )
            yield stream

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        opener = _COMPRESSED.get(self.path.suffix.lower(), partial(open, mode="rb"))
        with _explained(self.name, self.encoding), opener(self.path) as stream:
            yield stream

    @contextmanager
    def text(self, *, newline: str | None = None) -> Iterator[IO[str]]:
        """The text, with no byte-order mark. `newline` is as for `open`."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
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
        """The whole file as one JSON value. A key with two values is refused."""
        text = as_json(self).read_text()
        try:
            value = parse(text)
        except ValueError as error:
            raise InvalidInput(f"{self.name} is not valid JSON: {error}.") from None
        if has_repeats(text) and (key := repeated_in(parse_with_repeats(text))) is not None:
            raise InvalidInput(
                f"{self.name}: the key {shown(key)} has two values in one object. "
                "Join them, or remove one."
            )
        return value


class Fenced(File):
    """A model's reply. Its text is the JSON in its code fences, on the same lines."""

    @contextmanager
    def text(self, *, newline: str | None = None) -> Iterator[IO[str]]:
        yield io.StringIO(unfenced(File(self.path, self.name, self.encoding).read_text()), newline)


def as_json(file: File) -> File:
    """A file that is to be read as JSON, without the code fence that a model puts around it."""
    if is_fenced(file.head, whole=len(file.head) < HEAD):
        return Fenced(file.path, file.name, file.encoding, file.uri)
    return file


class Expansion:
    """Counts the bytes that a file unpacks to, and refuses a small one that would fill memory."""

    def __init__(self, file: File) -> None:
        self._name = file.name
        with _explained(file.name, file.encoding):
            self._left = self._limit = max(UNPACKED, RATIO * file.path.stat().st_size)

    def add(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise LimitExceeded(
                f"{self._name} unpacks to over {self._limit:,} bytes, which is over {RATIO} times "
                "its size. If that is right, split it, or save it without compression."
            )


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
