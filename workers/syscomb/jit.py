"""The one way in which kernels are compiled."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Array = np.ndarray[Any, np.dtype[Any]]
# A structured array and one of its records. Kernels read their fields as attributes, which only numba understands.
Table = Any
Record = Any

_njit: Callable[..., Any] = numba.njit
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _FirstCompilation(event.Listener):
    """Tells someone at a terminal why nothing seems to happen."""

    told = False

    def on_start(self, _: event.Event) -> None:
        if not self.told and sys.stderr and sys.stderr.isatty():
            print("syscomb: compiling kernels; this takes up to a minute, once", file=sys.stderr)
        self.told = True

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())


def kernel(function: _Function) -> _Function:
    """Compile on first call and cache on disk. The GIL is released, so threads and Kafka heartbeats go on."""
    return cast(_Function, _njit(cache=True, nogil=True, error_model="numpy")(function))


def inner_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing. It counts no references, which would dominate a short loop body."""
    return cast(_Function, _njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))
