"""numba's cache, in the files that `cache_files` names."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from syscomb.jit.cache_files import cache_folder, file_names


class _Serialiser(CompileResultCacheImpl):
    def __init__(self, function: Callable[..., Any]) -> None:
        """numba's would look for a folder of its own."""
        self._lineno, self._filename_base = function.__code__.co_firstlineno, function.__name__


class SourceTiedCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._py_func, self._impl, self._enabled = function, _Serialiser(function), True
        self._cache_path = cache_folder(function)
        # The digest is in the files' names, since reading an old index would import classes that may be gone.
        self._family, self._current = file_names(function)
        self._cache_file = IndexDataCacheFile(str(self._cache_path), self._current, source_stamp=None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports all that it can compile, which takes longer than loading every kernel."""
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk or a read-only one costs the next run time, and this one nothing
            if self._impl.check_cachable(compiled):
                self._cache_path.mkdir(parents=True, exist_ok=True)
                self._cache_file.save(self._index_key(signature, compiled.codegen), self._impl.reduce(compiled))
            for file in self._cache_path.glob(f"{self._family}*"):
                if not file.name.startswith(self._current):
                    file.unlink()
