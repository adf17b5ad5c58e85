"""Libraries that only some formats need."""

from importlib import import_module
from typing import Any

from quoth.model.errors import MissingExtra


def require(module: str, extra: str, purpose: str) -> Any:
    """Import a module that comes with `quoth[extra]`. `purpose` is such as "Reading Parquet"."""
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtra(
            f"{purpose} needs the package {module.partition('.')[0]}. "
            f"Install quoth with its extra: quoth[{extra}]."
        ) from None
