"""The two small models of hybrid search. They run in this process, on the CPU."""

import json
import os
from functools import cache
from hashlib import file_digest
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from quoth.model.errors import InvalidInput, NotFound
from quoth.search import bert

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a"

_WEIGHTS = "model.safetensors"

onnxruntime.disable_telemetry_events()


def _file(model: str, name: str) -> Path:
    """A file of a model, which is a folder or a hub's NAME or NAME@REVISION."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder / name
    repository, _, revision = model.partition("@")
    try:
        return Path(hf_hub_download(repository, name, revision=revision or None))
    except (OSError, ValueError, EntryNotFoundError) as error:
        raise NotFound(
            f"The model {model} is not a folder, and its {name} could not be fetched from the hub. "
            "Check its name and the network, or give a folder in QUOTH_EMBEDDER or QUOTH_RERANKER."
        ) from error


class _Model:
    def __init__(self, model: str, tokens: int, *, classify: bool) -> None:
        try:
            config = json.loads(_file(model, "config.json").read_bytes())
            if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
                raise ValueError(f"its type is {config['model_type']}")
            tokenizer = Tokenizer.from_file(_file(model, "tokenizer.json"))
            tokenizer.padding = None
            tokenizer.truncation = Truncation(min(tokens, config["max_position_embeddings"]))
            self._tokenizer = tokenizer.compile()
            self.weights = _file(model, _WEIGHTS)
            graph = bert.assemble(config, load_file(self.weights), classify=classify)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            role = "cross-encoder" if classify else "sentence encoder"
            raise InvalidInput(
                f"The model {model} cannot be used ({type(error).__name__}: {error}). Give a BERT "
                f"{role} with config.json, tokenizer.json and {_WEIGHTS}."
            ) from error
        self.dimensions: int = config["hidden_size"]
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the processor from a Neo4j on the same machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def _run(self, text: str | tuple[str, str]) -> Any:
        encoded = self._tokenizer.encode(text, encode_special_tokens=True)
        inputs = {"ids": encoded.ids, "types": encoded.type_ids}
        arrays = {name: np.array([values], np.int32) for name, values in inputs.items()}
        return self._session.run(None, arrays)[0][0]


class Embedder(_Model):
    """`digest` tells its vectors from another model's, whatever the two are called."""

    def __init__(self, model: str) -> None:
        super().__init__(model, 256, classify=False)
        with self.weights.open("rb") as file:
            self.digest = file_digest(file, "sha256").hexdigest()[:16]
        try:
            pooling = json.loads(_file(model, "1_Pooling/config.json").read_bytes())
        except (OSError, ValueError) as error:
            raise InvalidInput(
                f"The model {model} has no readable 1_Pooling/config.json. "
                "Give a model that was saved by Sentence Transformers."
            ) from error
        self._by_first_token = bool(pooling.get("pooling_mode_cls_token"))

    def embed(self, text: str) -> list[float]:
        """A vector of length 1."""
        tokens = self._run(text)
        vector = tokens[0] if self._by_first_token else tokens.mean(axis=0)
        return list((vector / np.linalg.norm(vector)).tolist())


class Reranker(_Model):
    def __init__(self, model: str) -> None:
        super().__init__(model, 384, classify=True)

    def score(self, query: str, text: str) -> float:
        """How well a text answers a query, as a logit."""
        return float(self._run((query, text))[0, -1])


_embedder, _reranker = cache(Embedder), cache(Reranker)


def embedder() -> Embedder:
    return _embedder(os.environ.get("QUOTH_EMBEDDER") or EMBEDDER)


def reranker() -> Reranker:
    return _reranker(os.environ.get("QUOTH_RERANKER") or RERANKER)
