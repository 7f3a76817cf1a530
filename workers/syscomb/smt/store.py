"""The stored form of every part of an engine: a folder with a versioned manifest and memory-mapped arrays."""

import json
import shutil
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.files import write_atomically
from syscomb.jit import Array
from syscomb.smt.ragged import Ragged

VERSION = 1
_MANIFEST = "part.json"
_Part = TypeVar("_Part")


def write_json(path: Path, content: dict[str, Any], indent: int | None = 2) -> None:
    with write_atomically(path) as stream:
        stream.write(json.dumps({"version": VERSION, **content}, ensure_ascii=False, indent=indent).encode() + b"\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        version = content.pop("version")
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    if version != VERSION:
        raise SyscombError(f"{path}: has format version {version}, but this release reads {VERSION}; upgrade syscomb")
    return content


def damaged(path: Path) -> SyscombError:
    return SyscombError(f"{path}: is missing or damaged; delete {path.parent} and run `syscomb engine train` again")


def save_part(folder: Path, part: Any) -> None:
    """Store a named tuple of arrays, ragged arrays and JSON values. The folder appears only once it is whole."""
    draft = folder.with_name(f".{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    plain = {}
    for name, value in part._asdict().items():
        if isinstance(value, Ragged):
            np.save(draft / f"{name}.starts.npy", value.starts)
            value = value.values
        if isinstance(value, np.ndarray):
            np.save(draft / f"{name}.npy", value)
        else:
            plain[name] = value
    write_json(draft / _MANIFEST, plain, indent=None)
    draft.rename(folder)


def load_part(folder: Path, kind: type[_Part]) -> _Part:
    fields = read_json(folder / _MANIFEST)
    for name in kind._fields:  # type: ignore[attr-defined]
        if name not in fields:
            fields[name] = _mapped(folder / f"{name}.npy")
            if kind.__annotations__[name] is Ragged:
                fields[name] = Ragged(fields[name], _mapped(folder / f"{name}.starts.npy"))
    return kind(**fields)


def _mapped(path: Path) -> Array:
    try:
        # Copy-on-write, because numba would compile every kernel a second time for read-only arrays.
        return np.asarray(np.load(path, mmap_mode="c", allow_pickle=False))
    except (OSError, ValueError, EOFError):
        raise damaged(path) from None
