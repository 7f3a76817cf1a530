"""Life under `ulimit -v`. Out of address space, LLVM and OpenBLAS spin or abort, so a tight limit is refused first."""

import ctypes
import os
import sys
from contextlib import suppress
from typing import Any

from syscomb.core.errors import SyscombError

_NEEDED_KIB = 700_000  # to compile the kernels; running them takes about 450,000
_M_ARENA_MAX = -8  # of glibc's mallopt


def fit_address_space() -> None:
    if sys.platform != "linux":
        return
    import resource

    if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) == resource.RLIM_INFINITY:
        return
    # Otherwise each core's threads would reserve some 150 MiB that they never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)

    def refuse_kernels(event: str, details: tuple[Any, ...]) -> None:
        if event == "import" and details[0] == "numba":
            raise SyscombError(
                f"too little memory under `ulimit -v {limit // 1024}`; raise the limit to {_NEEDED_KIB} or more"
            )

    if limit < _NEEDED_KIB * 1024:
        sys.addaudithook(refuse_kernels)
