"""Bit sets and hashing inside kernels. A set of rows is one int64, with bit i for row i of the segment."""

from typing import TYPE_CHECKING, Any

from numba import types
from numba.extending import intrinsic

from syscomb.jit import Array, inner_kernel

_GOLDEN_RATIO = -0x61C8864680B583EB  # 2**64 / phi, as an int64

if TYPE_CHECKING:

    def lowest_bit(bits: int) -> int: ...
    def count_bits(bits: int) -> int: ...
    def as_int(value: Any) -> int: ...

else:
    from numpy import int64 as as_int  # noqa: F401  # int() would keep an unsigned or narrow type

    @intrinsic
    def lowest_bit(_: Any, bits: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

        return types.int64(types.int64), emit

    @intrinsic
    def count_bits(_: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, _, arguments: builder.ctpop(arguments[0])


@inner_kernel
def mix(state: int, value: int) -> int:
    """Hash a value into a state. The order of the values matters."""
    product = (state * 31 + value + 1) * _GOLDEN_RATIO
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
