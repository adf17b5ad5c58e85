"""The optional packages that some features need. It is not public."""

from importlib.util import find_spec

from quoth.model.errors import MissingExtra

_MODULES = {
    "excel": ("openpyxl",),
    "parquet": ("pyarrow",),
    "prov": ("prov",),
    "server": ("fastapi", "uvicorn"),
    "mcp": ("mcp",),
    "hybrid": ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub", "numpy"),
}


def installed(extra: str) -> bool:
    return all(find_spec(module) for module in _MODULES[extra])


def require(extra: str, feature: str) -> None:
    """Refuse a feature, such as "Reading Parquet", unless `quoth[extra]` is installed."""
    if not installed(extra):
        raise MissingExtra(f"{feature} needs an extra: pip install 'quoth[{extra}]'")
