"""Bit sets and hashing inside kernels. A set of rows is one int64, with bit i for row i of the segment."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from syscomb.jit import INTERPRETED, Array, inner_kernel
from syscomb.jit.interpreted import wrap_int64

_GOLDEN_RATIO = -0x61C8864680B583EB  # 2**64 / phi, as an int64

if TYPE_CHECKING or INTERPRETED:
    as_int, unsigned = wrap_int64, int

    def lowest_bit(bits: int) -> int:
        return count_bits((bits & -bits) - 1)

    def count_bits(bits: int) -> int:
        return (bits % 2**64).bit_count()

else:
    as_int = np.int64  # int() would keep an unsigned or narrow type
    unsigned = np.uint64  # such an index needs no test for counting from the end

    @intrinsic
    def lowest_bit(_: Any, bits: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

        return types.int64(types.int64), emit

    @intrinsic
    def count_bits(_: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, _, arguments: builder.ctpop(arguments[0])


@inner_kernel
def without_lowest(bits: int) -> int:
    return as_int(bits & (bits - 1))


@inner_kernel
def mix(state: int, value: int) -> int:
    """Hash a value into a state. The order of the values matters."""
    product = as_int((state * 31 + value + 1) * _GOLDEN_RATIO)
    return product ^ (product >> 29 & 0x7FFFFFFFF)


@inner_kernel
def find_cell(keys: Array, key: int) -> int:
    """The cell that holds `key`, or the empty one (0) where it belongs. The table's size is a power of two."""
    last = len(keys) - 1
    cell = (key ^ key >> 32) & last
    while keys[cell] != key and keys[cell] != 0:
        cell = (cell + 1) & last
    return cell


@inner_kernel
def table_size(entries: int) -> int:
    """A power of two that keeps a hash table at most half full."""
    size = 16
    while size < 2 * entries:
        size *= 2
    return size
