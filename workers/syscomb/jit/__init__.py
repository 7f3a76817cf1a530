"""The one way in which kernels are compiled. Private: see `syscomb.__all__`.

With NUMBA_DISABLE_JIT=1 they run as plain Python instead, where a debugger and coverage can see them.
"""

import gc
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from syscomb.jit.caching import cache_on_disk
from syscomb.jit.compiling import KernelCompiler, compiled_callee
from syscomb.jit.interpreted import interpreted
from syscomb.jit.tables import Array

__all__ = ["INTERPRETED", "Array", "in_place_kernel", "inlined", "inner_kernel", "kernel"]

INTERPRETED = bool(numba.config.DISABLE_JIT)  # type: ignore[attr-defined]

_njit: Callable[..., Any] = numba.njit
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Compilation(event.Listener):
    """Tells someone at a terminal why nothing seems to happen, and rests the garbage collector meanwhile.

    numba compiles in one thread at a time, and callees in the midst of their callers.
    """

    told, depth, was_collecting = False, 0, False

    def on_start(self, _: event.Event) -> None:
        if not self.told and sys.stderr and sys.stderr.isatty():
            print("syscomb: compiling kernels; this takes about a minute, once", file=sys.stderr)
        if not self.depth:
            self.was_collecting = gc.isenabled()
            gc.disable()
        self.told, self.depth = True, self.depth + 1

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if not self.depth and self.was_collecting:
            gc.enable()


event.register("numba:compile", _Compilation())


def _entry_point(function: _Function, **options: object) -> _Function:
    if INTERPRETED:
        return cast(_Function, interpreted(function))
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    cache_on_disk(compiled)
    return cast(_Function, compiled)


def kernel(function: _Function) -> _Function:
    """Compile on first call and cache on disk. The GIL is released, so threads and Kafka heartbeats go on."""
    return _entry_point(function)


def in_place_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing. It counts no references, which would dominate a short loop body."""
    return _entry_point(function, _nrt=False, pipeline_class=KernelCompiler)


def inner_kernel(function: _Function) -> _Function:
    """A part of other kernels that allocates nothing. Python calls it uncompiled, which saves compiling a way in."""
    if not INTERPRETED:
        compiled = compiled_callee(function)
        vars(function).update(_compiled=compiled, _numba_type_=numba.typeof(compiled))  # the type holds it weakly
    return function


def inlined(function: _Function) -> _Function:
    """Pasted into the kernel that calls it. For glue, and for returning a slice, which an inner kernel may not."""
    return cast(_Function, _njit(inline="always")(function))
