"""Decides whether a kernel is compiled or interpreted. Both give the same results.

Compiling the combiner takes about a minute, once. So a kernel that is not yet in the cache is interpreted for as
long as the process has had little to do.
"""

import os
import threading
import time
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any

from syscomb.jit.cache_files import is_cached
from syscomb.jit.interpreted import interpret

CALLEES: list[tuple[str, Callable[..., Any]]] = []  # (kind, function), of those that numba has yet to be told of

_NEVER_COMPILE = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
# The work of these grows with the text that was scanned. Training and tuning can be long however short the text.
_INTERPRETABLE = ("syscomb.text.", "syscomb.checks.", "syscomb.combiner.")
_MOST_CHARACTERS = 100_000  # about 8 s of interpreting; the word lists are a fifth of them
_MOST_SECONDS = 12.0


class _Workload:
    """What this process has been given to do. An update that threads lose only delays the compiling."""

    characters, seconds, is_service = 0.0, 0.0, False

    @property
    def is_large(self) -> bool:
        return self.characters > _MOST_CHARACTERS or self.seconds > _MOST_SECONDS


class _ThreadState(threading.local):
    is_interpreting = False


WORKLOAD, _thread = _Workload(), _ThreadState()


def expect_text(characters: float) -> None:
    """Call it before the kernels get the text."""
    WORKLOAD.characters += characters


def always_compile() -> None:
    """For a process that will run for long, and whose first request should not wait."""
    WORKLOAD.is_service = True


class Kernel:
    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        update_wrapper(self, function)
        self._function, self._allocates = function, allocates

    def __call__(self, *arguments: Any) -> Any:
        if _thread.is_interpreting:  # called by another kernel
            return self._function(*arguments)
        if self._is_compiled():
            return self.dispatcher(*arguments)
        start, _thread.is_interpreting = time.thread_time(), True
        try:
            return interpret(self._function, arguments)
        finally:
            _thread.is_interpreting = False
            WORKLOAD.seconds += time.thread_time() - start

    def _is_compiled(self) -> bool:
        return not _NEVER_COMPILE and (WORKLOAD.is_service or WORKLOAD.is_large or self._starts_compiled)

    @cached_property
    def _starts_compiled(self) -> bool:
        return not self._function.__module__.startswith(_INTERPRETABLE) or is_cached(self._function)

    @cached_property
    def dispatcher(self) -> Any:
        from syscomb.jit.compiling import entry_point

        return entry_point(self._function, self._allocates)

    @property
    def _numba_type_(self) -> Any:
        """Lets compiled kernels call this one."""
        return self.dispatcher._numba_type_
