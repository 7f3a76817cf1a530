"""Where a compiled kernel is cached, under a name that is tied to all the source that it is made from.

numba itself watches only the kernel's own file, and so would go on using a callee or a constant that has changed.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

_IMPORT = re.compile(r"\nfrom (syscomb[\w.]*) import (\([^)]*|.*)")
# It has no kernels, and changes often. What kernels take from it is counted by value, as their modules' constants.
_CORE = "syscomb.core."
_NOT_COMPILED = {__name__, "syscomb.jit.dispatch", "syscomb.jit.interpreted"}
_COMPILER = "compiling.py", "optimising.py"


def _is_constant(value: object) -> bool:
    return isinstance(value, int | float | str) or (isinstance(value, tuple) and all(map(_is_constant, value)))


@cache
def _read_module(name: str) -> tuple[bytes, list[str]]:
    """The digest of a loaded module, and the project's modules that it imports at its top level."""
    module = sys.modules[name]
    source = "\n" + Path(str(module.__file__)).read_text("utf-8")
    imported = [
        candidate
        for package, names in _IMPORT.findall(source)
        for candidate in (package, *(f"{package}.{name}" for name in re.findall(r"\w+", names)))
        if candidate in sys.modules
    ]
    followed = [each for each in imported if not f"{each}.".startswith(_CORE)]
    if followed != imported:
        source += repr([(key, value) for key, value in vars(module).items() if key.isupper() and _is_constant(value)])
    return hashlib.sha256(source.encode()).digest(), followed


@cache
def _compiler_digest() -> bytes:
    return hashlib.sha256(b"".join(Path(__file__).with_name(name).read_bytes() for name in _COMPILER)).digest()


@cache
def _source_digest(module: str) -> str:
    modules = [module]
    for each in modules:
        modules += set(_read_module(each)[1]).difference(modules, _NOT_COMPILED)
    return hashlib.sha256(
        b"".join([_compiler_digest(), *(_read_module(each)[0] for each in sorted(modules))])
    ).hexdigest()[:16]


def file_names(function: Callable[..., Any]) -> tuple[str, str]:
    """How the kernel's files begin: those of any version of its source, and those of this one."""
    family = f"{function.__module__}.{function.__name__}-py{sys.version_info.major}{sys.version_info.minor}-"
    return family, family + _source_digest(function.__module__)


def cache_folder(function: Callable[..., Any]) -> Path:
    """Under NUMBA_CACHE_DIR; or else beside the source, if the user may write there; or else in their own cache."""
    package = Path(function.__code__.co_filename).parent
    root = os.environ.get("NUMBA_CACHE_DIR")
    if not root and os.access(package, os.W_OK):
        return package / "__pycache__"
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (Path may raise)
    # Each installation has its own, since saving a kernel removes its other versions.
    return Path(root or Path(user_cache, "syscomb", "kernels"), hashlib.sha256(bytes(package)).hexdigest()[:16])


def is_cached(function: Callable[..., Any]) -> bool:
    return os.access(cache_folder(function) / f"{file_names(function)[1]}.nbi", os.R_OK)
