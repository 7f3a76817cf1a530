"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first call and cache on disk. The GIL is released, so threads and Kafka heartbeats go on."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing. It counts no references, which would dominate a short loop body."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))
