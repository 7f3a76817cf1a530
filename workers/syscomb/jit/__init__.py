"""The one way in which kernels are declared. Private: see `syscomb.__all__`.

Declaring one does not import numba: `dispatch` decides at each call whether it is compiled or interpreted.
With NUMBA_DISABLE_JIT=1 all run as plain Python, where a debugger and coverage can see them.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from syscomb.jit.dispatch import CALLEES, Kernel
from syscomb.jit.tables import Array

__all__ = ["Array", "in_place_kernel", "inlined", "inner_kernel", "kernel", "primitive"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compiled code is cached on disk. It releases the GIL, so threads and Kafka heartbeats go on."""
    return cast(_Function, Kernel(function, allocates=True))


def in_place_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing. It counts no references, which would dominate a short loop body."""
    return cast(_Function, Kernel(function, allocates=False))


def inner_kernel(function: _Function) -> _Function:
    """A part of other kernels that allocates nothing. Python calls it uncompiled, which saves compiling a way in."""
    CALLEES.append(("inner", function))
    return function


def inlined(function: _Function) -> _Function:
    """Pasted into the kernel that calls it. For glue, and for returning a slice, which an inner kernel may not."""
    CALLEES.append(("inlined", function))
    return function


def primitive(function: _Function) -> _Function:
    """Compiled code has the instruction of this name in `compiling.PRIMITIVES` instead."""
    CALLEES.append(("primitive", function))
    return function
