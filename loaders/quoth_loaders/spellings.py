"""The other spellings of a value. A claim that differs only in those has not changed."""

import struct
from contextlib import suppress
from typing import Any


class Spellings:
    """Any whole number has two, 97 and 97.0. A reader may tell it of more."""

    def __init__(self) -> None:
        self.single_precision = False
        """Whether numbers have 32 bits. A graph may hold their 0.1 as 0.10000000149011612."""

    def __call__(self, value: Any) -> list[Any]:
        if type(value) is int:
            return [float(value)] if abs(value) <= 2**53 else []
        if type(value) is not float:
            return []
        others: list[Any] = [int(value)] if value.is_integer() and abs(value) <= 2**53 else []
        if self.single_precision:
            with suppress(OverflowError):
                (widened,) = struct.unpack("f", struct.pack("f", value))
                others += [widened] if widened != value else []
        return others
