"""Hands the declared kernels to numba."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import event
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from syscomb.jit.caching import SourceTiedCache
from syscomb.jit.dispatch import CALLEES, WORKLOAD
from syscomb.jit.optimising import KernelCompiler, compiled_callee

_NOTICE = "syscomb: compiling, once, for about a minute"
_CLEAR_LINE = "\r\x1b[K"

_njit: Callable[..., Any] = numba.njit


def _lowest_bit(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), emit


def _count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, arguments: builder.ctpop(arguments[0])


PRIMITIVES: dict[str, Callable[[], Any]] = {
    "as_int": lambda: np.int64,
    "unsigned": lambda: np.uint64,
    "lowest_bit": lambda: intrinsic(_lowest_bit),
    "count_bits": lambda: intrinsic(_count_bits),
}


def _declare_callees() -> None:
    """They stay Python functions, with the attributes by which numba knows one of its own."""
    while CALLEES:
        kind, function = CALLEES.pop()
        if kind == "inlined":
            compiled = _njit(inline="always")(function)
            vars(function).update(targetoptions=compiled.targetoptions, py_func=function)
        else:
            compiled = compiled_callee(function) if kind == "inner" else PRIMITIVES[function.__name__]()
        cpu_target.typing_context.refresh()
        numba_type = cpu_target.typing_context.resolve_value_type(compiled)
        vars(function).update(_compiled=compiled, _numba_type_=numba_type)  # the type holds it weakly


class _Compilation(event.Listener):
    """Prepares for compiling, and shows how it goes. numba compiles in one thread at a time, callees within callers."""

    def __init__(self) -> None:
        self._depth, self._functions, self._start = 0, 0, 0.0

    def on_start(self, started: Any) -> None:
        self._depth += 1
        if not isinstance(started.data["dispatcher"]._cache, SourceTiedCache) and self._depth == 1:
            self._depth = 0  # the host program's own function
            return
        _declare_callees()
        self._start = self._start or time.monotonic()
        if sys.stderr and sys.stderr.isatty():
            progress = f"{_NOTICE}: {self._functions} functions in {time.monotonic() - self._start:.0f} s"
            print(_CLEAR_LINE + progress, end="", file=sys.stderr, flush=True)
        elif sys.stderr and not self._functions and WORKLOAD.is_large and not WORKLOAD.is_service:
            print(_NOTICE, file=sys.stderr)
        self._functions += 1

    def on_end(self, _: Any) -> None:
        if self._depth == 1 and sys.stderr and sys.stderr.isatty():
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
        self._depth = max(self._depth - 1, 0)


event.register("numba:compile", _Compilation())


def entry_point(function: Callable[..., Any], allocates: bool) -> Any:
    options = {} if allocates else {"_nrt": False, "pipeline_class": KernelCompiler}
    dispatcher = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = SourceTiedCache(function)
    return dispatcher
