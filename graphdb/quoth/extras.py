"""The optional packages that some features need. It is not public."""

import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from quoth.model.errors import MissingExtra

_MODULES = {
    "excel": ("openpyxl",),
    "parquet": ("pyarrow",),
    "prov": ("prov",),
    "server": ("fastapi", "uvicorn"),
    "mcp": ("mcp",),
    "extract": ("pydantic_ai", "semantic_text_splitter", "pypdfium2", "mammoth", "markdownify"),
    "langchain": ("langchain_neo4j",),
    "neo4j-graphrag": ("neo4j_graphrag",),
    "hybrid": ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub", "numpy"),
}


def installed(extra: str) -> bool:
    return all(find_spec(module) for module in _MODULES[extra])


def require(extra: str, feature: str) -> None:
    """Refuse a feature, such as "Reading Parquet", unless `quoth[extra]` is installed."""
    if not installed(extra):
        raise MissingExtra(needs(extra, feature))


def needs(extra: str, feature: str) -> str:
    """Say that a feature needs an extra, and how to get it."""
    return f"{feature} needs the extra quoth[{extra}]. To add it: {install_command(extra)}"


def install_command(extra: str) -> str:
    """A command that adds an extra to the environment that is running.

    It never asks an index for "quoth": the package of that name on PyPI is not this one.
    """
    source = Path(__file__).resolve().parents[1]
    if source.name == "graphdb" and (source.parent / "pyproject.toml").exists():
        wanted = ["-e", f"{source.parent}[{extra}]"]
    else:
        from importlib.metadata import requires

        marked = re.compile(rf"""(.+?) *; *extra == ['"]{extra}['"]""")
        wanted = [found[1] for found in map(marked.fullmatch, requires("quoth") or ()) if found]
    # Environments made by uv have no pip.
    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", *wanted]
    else:
        words = ["uv", "pip", "install", "--python", sys.executable, *wanted]
    if sys.platform == "win32":
        return " ".join(f'"{word}"' if re.search(r"[^\w.:\\-]", word) else word for word in words)
    return shlex.join(words)
