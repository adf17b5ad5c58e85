"""Says which optional packages are there."""

from importlib.util import find_spec

from quoth import MissingExtra

_MODULES = {
    "server": ("fastapi", "uvicorn"),
    "mcp": ("mcp",),
    "hybrid": ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub", "numpy"),
}


def installed(extra: str) -> bool:
    return all(find_spec(module) for module in _MODULES[extra])


def require(extra: str, feature: str) -> None:
    if not installed(extra):
        raise MissingExtra(f"{feature} needs an extra: pip install 'quoth[{extra}]'")
