"""A sentence encoder in the layout of sentence-transformers, read without running anything that comes with it.

That library imports whatever a model's files name, and falls back to pickled weights, so it is not used here.
"""

import hashlib
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from syscomb.core.errors import SyscombError, missing_extra
from syscomb.models.scorers.contract import fingerprint

_SETTINGS = "config.json", "modules.json", "sentence_bert_config.json", "*/config.json"
_TOKENIZER = "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "vocab.txt", "*.model"
_WEIGHTS = "model*.safetensors", "*/model.safetensors"
_FILES = *_SETTINGS, *_TOKENIZER, *_WEIGHTS, "model.safetensors.index.json"

_WINDOW_TOKENS = 256  # where the model names no limit of its own
_MOST_WINDOWS = 16  # of one text
_BATCH_TOKENS = 2048


def hub_folder(where: str, download: bool) -> Path:
    try:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils import disable_progress_bars
    except ImportError:
        raise _no_extra(where) from None
    disable_progress_bars()
    try:
        return Path(snapshot_download(where, allow_patterns=list(_FILES), local_files_only=not download))
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        remedy = f"check its name ({_cause(error)})" if download else "give it as --scorer to download it"
        raise SyscombError(f"{where}: is no model at hand from the hub; {remedy}") from None


def encoder_fingerprint(folder: Path) -> str:
    """Of the weights and the pooling. Profiles store it, so it leaves out files that saving a model again rewrites."""
    weights = sorted(path for pattern in _WEIGHTS for path in folder.glob(pattern))
    if not any(path.parent == folder for path in weights):
        raise SyscombError(f"{folder}: has no model.safetensors; save the model so, since pickled weights can run code")
    return hashlib.sha256(" ".join([*map(fingerprint, weights), _pooling(folder)]).encode()).hexdigest()[:16]


def _settings(path: Path, default: list[Any] | dict[str, Any]) -> Any:
    try:
        if not isinstance(found := json.loads(path.read_bytes()) if path.exists() else default, type(default)):
            raise ValueError(f"it holds no {type(default).__name__}")
        return found
    except (OSError, ValueError) as error:
        raise SyscombError(f"{path}: cannot be read ({_cause(error)}); download or save the model again") from None


def _modules(folder: Path, kind: str) -> list[Path]:
    try:
        listed = [(each["type"], folder / each["path"]) for each in _settings(folder / "modules.json", [])]
        for name, _ in listed:
            library, _, last = name.rpartition(".")
            is_standard = library.partition(".")[0] == "sentence_transformers"
            if not is_standard or last not in ("Transformer", "Pooling", "Dense", "Normalize"):
                raise SyscombError(f"{folder}: needs the module {name}, whose code is not run; choose another encoder")
    except (TypeError, KeyError, AttributeError):
        raise SyscombError(f"{folder}: its modules.json is damaged; download or save the model again") from None
    return [path for name, path in listed if name.endswith(kind)]


def _pooling(folder: Path) -> str:
    for module in _modules(folder, "Pooling"):
        settings = _settings(module / "config.json", {})
        modes = [name.split("_")[2] for name, on in settings.items() if name.startswith("pooling_mode_") and on]
        if (modes := modes or [settings.get("pooling_mode")]) not in (["mean"], ["cls"]):
            raise SyscombError(f"{folder}: pools by neither the mean nor the first token; choose another encoder")
        return str(modes[0])
    return "mean"


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]


def _no_extra(where: object) -> SyscombError:
    return missing_extra(f"{where}: an encoder", "neural")


class SentenceEncoder:
    """Runs on a GPU if PyTorch has one."""

    def __init__(self, folder: Path) -> None:
        self._by_first_token = _pooling(folder) == "cls"
        try:
            import torch
            from transformers import AutoModel, AutoTokenizer
            from transformers.utils import logging
        except ImportError:
            raise _no_extra(folder) from None
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model = AutoModel.from_pretrained(folder, trust_remote_code=False, use_safetensors=True)
            self._layers = [_dense_layer(module) for module in _modules(folder, "Dense")]
        except Exception as error:  # safetensors and tokenizers raise plain ones
            raise SyscombError(f"{folder}: does not load as a sentence encoder ({_cause(error)})") from None
        self._model = model.float().to(self._device).eval()
        most = _settings(folder / "sentence_bert_config.json", {}).get("max_seq_length") or _WINDOW_TOKENS
        self._room = min(most, self._tokenizer.model_max_length) - self._tokenizer.num_special_tokens_to_add()

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """[texts, dimensions], each of length 1. A long text is the mean of its windows, so that its end counts too."""
        encoded = self._tokenizer(list(texts), return_special_tokens_mask=True, verbose=False)
        windows = [
            (number, window)
            for number, pair in enumerate(zip(encoded["input_ids"], encoded["special_tokens_mask"], strict=True))
            for window in self._windows(*pair)
        ]
        windows.sort(key=lambda pair: -len(pair[1]))  # like lengths need little padding
        parts, start = [], 0
        while start < len(windows):
            end = start + max(_BATCH_TOKENS // len(windows[start][1]), 1)
            parts.append(self._encode([window for _, window in windows[start:end]]))
            start = end
        vectors = np.zeros((len(texts), parts[0].shape[1]), np.float32)
        np.add.at(vectors, [number for number, _ in windows], _unit(np.concatenate(parts)))
        return _unit(vectors)

    def _windows(self, tokens: list[int], added: list[int]) -> list[list[int]]:
        if len(tokens) - sum(added) <= self._room:
            return [tokens]
        first, end = added.index(0), len(added) - added[::-1].index(0)
        inner = tokens[first:end][: _MOST_WINDOWS * self._room]
        pieces = np.array_split(inner, math.ceil(len(inner) / self._room))
        return [[*tokens[:first], *piece.tolist(), *tokens[end:]] for piece in pieces]

    def _encode(self, windows: list[list[int]]) -> NDArray[np.float32]:
        import torch

        batch = self._tokenizer.pad({"input_ids": windows}, padding_side="right", return_tensors="pt").to(self._device)
        with torch.inference_mode():
            states, mask = self._model(**batch).last_hidden_state, batch["attention_mask"][..., None]
            pooled = states[:, 0] if self._by_first_token else (states * mask).sum(dim=1) / mask.sum(dim=1)
        vectors = pooled.cpu().numpy()
        for weight, bias, squashes in self._layers:
            vectors = vectors @ weight.T + bias
            vectors = np.tanh(vectors) if squashes else vectors
        return vectors


def _dense_layer(module: Path) -> tuple[NDArray[np.float32], NDArray[np.float32] | float, bool]:
    """Its weights, its bias, and whether tanh follows."""
    from safetensors.numpy import load_file

    activation = _settings(module / "config.json", {})["activation_function"].rpartition(".")[2]
    if activation not in ("Tanh", "Identity"):
        raise ValueError(f"its activation {activation} is neither Tanh nor Identity")
    tensors = load_file(module / "model.safetensors")
    return tensors["linear.weight"], tensors.get("linear.bias", 0.0), activation == "Tanh"


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
