"""Erasure: the one way in which recorded text is ever removed."""

from quoth.erase.erasure import Erasure, erase
from quoth.erase.remnants import Remnant

__all__ = ["Erasure", "Remnant", "erase"]
